// Reads source files as editors save them.

const LANGUAGES: Record<string, string> = {
  ll: "llvm",
  llir: "llvm",
  cu: "cuda",
  cuh: "cuda",
  hlsl: "hlsl",
  hlsli: "hlsl",
  ptx: "ptx",
};

/** The first bytes of binary files that people take for sources, and what to do about each. */
const SIGNATURES: [number[], string][] = [
  [[0x42, 0x43, 0xc0, 0xde], "is LLVM bitcode. Turn it into text with llvm-dis, and open that."],
  [[0xde, 0xc0, 0x17, 0x0b], "is LLVM bitcode. Turn it into text with llvm-dis, and open that."],
  [[0x7f, 0x45, 0x4c, 0x46], "is a compiled file. If it holds PTX, cuobjdump -ptx prints that."],
];

export function languageOfFile(name: string): string | undefined {
  const extension = /\.([a-z]+)$/.exec(name.toLowerCase())?.[1] ?? "";
  return Object.hasOwn(LANGUAGES, extension) ? LANGUAGES[extension] : undefined;
}

/** Gives a file's text with LF line ends, or throws an error that names the file and the cause. */
export async function readSource(file: File, limit: number): Promise<string> {
  const tooLarge = new Error(
    `${file.name} is too large: the limit is ${limit.toLocaleString("en")} bytes. Cut it down to the functions of interest.`,
  );
  // UTF-16 with CRLF takes up to four bytes for each that counts.
  if (file.size > 4 * limit + 2) {
    throw tooLarge;
  }
  const contents = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} could not be read. If it is a folder, open one of its files.`);
  });
  const bytes = new Uint8Array(contents);
  const advice = SIGNATURES.find(([start]) => start.every((byte, index) => bytes[index] === byte))?.[1];
  const text = decode(bytes).replace(/\r\n?/g, "\n");
  if (advice || text.includes("\0")) {
    throw new Error(`${file.name} ${advice ?? "is not text. Open a .ll, .cu, .hlsl or .ptx file."}`);
  }
  if (new TextEncoder().encode(text).length > limit) {
    throw tooLarge;
  }
  return text;
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // Older editors save accents in comments so, and any bytes are valid in it.
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Without a byte order mark, UTF-16 shows by the zeros in its first characters, which in code are ASCII. */
function encodingOf([a, b, c, d]: Uint8Array): string {
  if ((a === 0xff && b === 0xfe) || (a && !b && c && d === 0)) {
    return "utf-16le";
  }
  return (a === 0xfe && b === 0xff) || (!a && b && !c && d) ? "utf-16be" : "utf-8";
}
