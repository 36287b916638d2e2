// Holds the diff to an interpreter of small programs, which knows what they mean and nothing of their text.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { align } from "../../src/components/compare/align.ts";

const OPERATIONS = { add: (x, y) => x + y, sub: (x, y) => x - y, xor: (x, y) => x ^ y, min: Math.min };
const LENGTH = 6;
const STEPS = 40;
const INPUTS = [-7, 0, 3, 12].flatMap((a) => [-2, 3, 5].map((b) => [a, b]));

const register = fc.nat(2);
const FIELDS = {
  op: fc.constantFrom(...Object.keys(OPERATIONS), "setp", "bra"),
  to: register,
  x: register,
  y: register,
  target: fc.nat(LENGTH - 1),
  guard: fc.constantFrom("", "@", "@!"),
  /** The register that a block around the instruction declares anew, so that a write to it is lost. */
  shadowed: fc.option(register, { freq: 2 }),
};
const program = fc.array(fc.record(FIELDS), { minLength: LENGTH, maxLength: LENGTH });

function run(instructions, [a, b]) {
  const values = [a, b, 1];
  let [at, predicate] = [0, a < b];
  for (let step = 0; step < STEPS && at < LENGTH; step++) {
    const { op, to, x, y, target, guard, shadowed } = instructions[at++];
    const read = (index) => (index === shadowed ? 9 : values[index]);
    if (guard && predicate !== (guard === "@")) {
      continue;
    }
    if (op === "bra") {
      at = target;
    } else if (op === "setp") {
      predicate = read(x) < read(y);
    } else if (to !== shadowed) {
      values[to] = OPERATIONS[op](read(x), read(y)) | 0;
    }
  }
  return at < LENGTH ? "no end" : values[0];
}

const naming = fc.record({
  name: fc.constantFrom("f", "add", "sub", "bra"),
  registers: fc.oneof(
    fc.shuffledSubarray(["%r0", "%r1", "%r2", "%r10", "%r11"], { minLength: 3, maxLength: 3 }),
    fc.shuffledSubarray(["min", "xor", "x", "%f1"], { minLength: 3, maxLength: 3 }),
  ),
  labels: fc.shuffledSubarray(["$L__BB0_1", "$L__BB0_2", "$L__BB1_1", "$L__BB1_12", "A", "B"], { minLength: LENGTH }),
});

function spell(instructions, { name, registers: r, labels }) {
  const lines = instructions.map(({ op, to, x, y, target, guard, shadowed }, at) => {
    const special = { bra: `bra ${labels[target]};`, setp: `setp.lt.s32 p, ${r[x]}, ${r[y]};` };
    const operation = special[op] ?? `${op}.${op === "xor" ? "b32" : "s32"} ${r[to]}, ${r[x]}, ${r[y]};`;
    const text = `${guard && `${guard}p`} ${operation}`;
    const block = `{\n.reg .b32 ${r[shadowed]};\nmov.b32 ${r[shadowed]}, 9;\n${text}\n}`;
    return `${labels[at]}:\n${shadowed === null ? text : block}`;
  });
  return `.func (.param .b32 out) ${name}(.param .b32 ${name}_param_0, .param .b32 ${name}_param_1)
{
.reg .b32 ${r[0].startsWith("%r") ? "%r<12>" : r.toSorted()};
.reg .pred p;
ld.param.b32 ${r[0]}, [${name}_param_0];
ld.param.b32 ${r[1]}, [${name}_param_1];
mov.b32 ${r[2]}, 1;
setp.lt.s32 p, ${r[0]}, ${r[1]};
${lines.join("\n")}
st.param.b32 [out], ${r[0]};
}`;
}

const changes = (a, first, b, second) => align(spell(a, first), spell(b, second), [first.name, second.name]).changes;

test("a pure renaming is no difference", () => {
  const property = fc.property(program, naming, naming, (instructions, first, second) => {
    assert.deepEqual(changes(instructions, first, instructions, second), []);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any change of meaning is a difference, under any renaming", () => {
  const edit = fc.tuple(fc.nat(LENGTH - 1), fc.record(FIELDS), fc.constantFrom(...Object.keys(FIELDS)));
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  const property = fc.property(program, edits, naming, naming, (instructions, list, first, second) => {
    const edited = structuredClone(instructions);
    for (const [at, fields, key] of list) {
      edited[at][key] = fields[key];
    }
    fc.pre(INPUTS.some((input) => run(instructions, input) !== run(edited, input)));
    assert.notDeepEqual(changes(instructions, first, edited, second), []);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
