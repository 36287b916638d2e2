import { describeTarget } from "../../model/target";
import type { Build } from "../../store/compiler";
import { functionListing, type Listing, moduleListing } from "./listing";

/** What decides the PTX of one source. The versions are those that were used, which may not be those asked for. */
const settingsOf = ({ program, output }: Build) => [describeTarget(output.target), output.llvm, program.opt].join();

/** The two listings that a comparison is about, or else why there is nothing to compare. */
export function subjectOf(first: Build, second: Build, entry = "", otherEntry = entry): [Listing, Listing] | string {
  const [a, b] = [first.output.ptx, second.output.ptx];
  if (otherEntry !== entry) {
    // What both use from one and the same module cannot differ.
    const left = functionListing(a, entry, a !== b);
    const right = functionListing(b, otherEntry, a !== b);
    if (!right) {
      return "The second side’s function is gone, or its name or parameters have changed. Choose one above.";
    }
    return left ? [left, right] : "The first side has no function to compare.";
  }
  if (first.output.functions.length + second.output.functions.length === 0) {
    return "There is no function to compare.";
  }
  if (first.program.language === "ptx") {
    return "There is nothing to compare yet: both sides are the same PTX. Choose or write a second function.";
  }
  if (settingsOf(first) === settingsOf(second)) {
    return "There is nothing to compare yet: both sides have the same settings. Choose another target, level or function.";
  }
  return [moduleListing(a), moduleListing(b)];
}
