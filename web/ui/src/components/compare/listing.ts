import { declaredBy, namesIn, readStatements, type Statement } from "./statements";

/** The part of a module that one side of a comparison shows. */
export interface Listing {
  text: string;
  /** The number that each line has in the module. */
  lineNumbers: number[];
  /** The function that it is about, or nothing for a whole module. */
  name: string;
}

/** A function or a variable of the module. */
interface Item {
  from: number;
  to: number;
  declares: string[];
  mentions: Set<string>;
  hasBody: boolean;
}

function itemsOf(statements: Statement[]): Item[] {
  const items: Item[] = [];
  let depth = 0;
  for (const statement of statements) {
    const { kind, tokens } = statement;
    if (depth === 0 && kind !== "open") {
      const declares = declaredBy(statement).map(({ text }) => text);
      items.push({ from: tokens[0]?.at ?? 0, to: 0, declares, mentions: new Set(), hasBody: false });
    }
    depth += Number(kind === "open") - Number(kind === "close");
    const [item, last] = [items.at(-1), tokens.at(-1)];
    if (item && last) {
      item.to = last.at + last.text.length;
      item.hasBody ||= kind === "open";
      for (const { text } of namesIn(statement)) {
        item.mentions.add(text);
      }
    }
  }
  return items;
}

function numberLines(ptx: string, { from, to }: Pick<Item, "from" | "to">): number[] {
  const first = ptx.slice(0, from).split("\n").length;
  return Array.from(ptx.slice(from, to).split("\n"), (_, at) => first + at);
}

export function moduleListing(ptx: string): Listing {
  const text = ptx.trimEnd();
  return { text, lineNumbers: numberLines(text, { from: 0, to: text.length }), name: "" };
}

/** One function, followed by all that it calls or reads if `withUsed` is set. Undefined if the module does not define it. */
export function functionListing(ptx: string, name: string, withUsed: boolean): Listing | undefined {
  const items = itemsOf(readStatements(ptx));
  const own = items.find(({ declares, hasBody }) => hasBody && declares.includes(name));
  if (!own) {
    return undefined;
  }
  const shown = new Set([own]);
  // The loop also visits what is added during it.
  for (const { mentions } of withUsed ? shown : []) {
    for (const used of items.filter(({ declares }) =>
      declares.some((other) => other !== name && mentions.has(other)),
    )) {
      shown.add(used);
    }
  }
  return {
    text: [...shown].map(({ from, to }) => ptx.slice(from, to)).join("\n"),
    lineNumbers: [...shown].flatMap((item) => numberLines(ptx, item)),
    name,
  };
}
