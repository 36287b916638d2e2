const MAX_NAME_BYTES = 200;

/** Why the server would refuse a file's name beside some others, if it would. */
export function nameProblem(name: string, others: string[] = []): string | undefined {
  if (name.split("/").some((part) => ["", ".", ".."].includes(part))) {
    return "Give a name such as say.h, or a path inside the folder such as lib/say.h.";
  }
  if (/^[-@]|[\\"<>|*?:\p{Cc}]/u.test(name)) {
    return 'A name cannot start with - or @, or have any of \\ " < > | * ? : in it.';
  }
  if (new TextEncoder().encode(name).length > MAX_NAME_BYTES) {
    return `A name cannot be longer than ${MAX_NAME_BYTES} bytes.`;
  }
  if (others.includes(name)) {
    return `There is a file named ${name} already.`;
  }
  const clash = others.find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  return clash && `One name cannot be both a file and a folder, as it would be beside ${clash}.`;
}
