import assert from "node:assert/strict";
import { assertAccessible } from "./axe.js";
import { browserSuite } from "./harness.js";

const test = browserSuite();

const kernel = (lines) => `.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u64 .ptr data) {
.reg .b32 %r<9>; .reg .b64 %rd<3>; .reg .pred %p;
.shared .align 4 .b8 tile[256];
${lines.join("\n")}
ret;
}`;

async function start(playground, lines) {
  await playground.write("ptx", kernel(lines));
  const pane = playground.page.locator(".explain");
  return {
    pane,
    texts: (selector) => pane.locator(selector).allTextContents(),
    audit: () => assertAccessible(playground.page, ".explain"),
    async step(count = 1) {
      for (let done = 0; done < count; done++) {
        await playground.press("F10");
      }
    },
  };
}

test("a rounding, a routing, a truth table and a false guard are worked through", async (playground) => {
  const { pane, texts, audit, step } = await start(playground, [
    "add.rp.f32 %r1, 0f3f800000, 0f33000000;",
    "shr.s32 %r2, 0x80000010, 4;",
    "lop3.b32 %r3, 1, 3, 6, 0x96;",
    "setp.eq.u32 %p, 0, 1;",
    "@%p add.u32 %r4, 1, 2;",
    "cvt.rn.f16x2.f32 %r5, 70000.0, -70000.0;",
  ]);
  // 1 + 2^-25 lies a quarter of the way to the next f32.
  await step();
  await pane.locator(".explain-meaning").waitFor();
  assert.deepEqual(await texts(".operand-hex"), ["0x3f800000", "0x33000000", "0x3f800001"]);
  assert.deepEqual(await texts(".rounding-exact"), ["1.0000000298023223876953125"]);
  assert.deepEqual(await texts(".neighbour-value"), ["1", "1.00000011920928955078125"]);
  assert.match((await texts('[data-side="above"]'))[0], /\.rp chose this/);
  assert.deepEqual(await texts(".rounding-modes td:last-child"), ["1", "1", "1", "1.0000001"]);
  assert.equal(Number(await texts(".rounding-error")), 0.75);
  await pane.getByRole("button", { name: "%r1" }).click();
  assert.deepEqual(await texts('[data-fact="class"]'), ["positive normal"]);
  await audit();

  await step();
  assert.deepEqual(await texts(".runs li"), ["31–28 ← copies of bit 31 of a", "27–0 ← bits 31–4 of a"]);
  await pane.getByRole("slider").press("Home");
  assert.deepEqual(await texts(".probe-text"), ["Bit 31 of %r2 is 1: it is bit 31 of a."]);
  await audit();

  await step();
  assert.deepEqual(await texts(".truth-formula"), ["d = a ^ b ^ c"]);
  assert.deepEqual(await texts(".probe-text"), [
    "Bit 0 has a = 1, b = 1, c = 0, so it takes bit 6 of 0x96, which is 0.",
  ]);

  await step(2);
  assert.match(await pane.textContent(), /guard was false in this lane/);

  await step();
  assert.deepEqual(await texts(".neighbour-value"), ["-inf", "-65504", "65504", "inf"]);
  assert.deepEqual(await texts('[data-chosen="true"] .neighbour-value'), ["-inf", "inf"]);
});

test(
  "a warp's shuffle, banks, sectors and matrices are drawn",
  async (playground) => {
    const { pane, texts, audit, step } = await start(playground, [
      "mov.u32 %r1, %laneid;",
      "shfl.sync.down.b32 %r2, %r1, 3, 31, -1;",
      "mov.u32 %r3, tile;",
      "mad.lo.u32 %r3, %r1, 8, %r3;",
      "st.shared.u32 [%r3], %r1;",
      "ld.param.u64 %rd1, [data];",
      "mad.wide.u32 %rd2, %r1, 8, %rd1;",
      "ld.global.u32 %r4, [%rd2];",
      "mov.b32 %r5, 0x40003c00;",
      "mov.b32 %r6, 0;",
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r7, %r8}, {%r5, %r5}, {%r5}, {%r6, %r6};",
    ]);
    await step(2);
    assert.deepEqual(await texts(".probe-text"), ["Lane 0 received 3 from lane 3."]);
    await pane.getByRole("slider").press("End");
    assert.deepEqual(await texts(".probe-text"), ["Lane 31 asked for a lane out of bounds, so it kept its own 31."]);

    await step(3);
    assert.deepEqual(await texts("strong"), ["2-way bank conflict"]);
    assert.match((await texts(".probe-text"))[0], /serves 2 words: tile\+0 for lane 0; tile\+128 for lane 16\.$/);

    await step(3);
    assert.equal((await texts(".operand-text"))[0], "→ data+0");
    assert.match(
      await pane.textContent(),
      /8 sectors: the warp used 128 of the 256 bytes moved \(50%\).*would fit in 4/,
    );
    await audit();

    // Each row of A and each column of B is 1, 2, 1, 2, …, and lane 4g + t holds columns 2t and 2t + 1 of rows g and g + 8.
    await step(3);
    assert.match((await texts(".probe-text"))[0], /^D\[0\]\[0\] = 20 is in lane 0, bits 15–0 of %r7\./);
    const product = pane.getByRole("grid", { name: "Matrix D" });
    assert.equal(await product.locator(".held").count(), 4);
    await product.press("End");
    assert.match((await texts(".probe-text"))[0], /^D\[15\]\[7\] = 20 is in lane 31, bits 31–16 of %r8\./);
    await audit();
  },
  { colorScheme: "dark" },
);

test("the number line shows where a modifier clamps", async (playground) => {
  const { pane, texts, audit, step } = await start(playground, [
    "add.sat.f32 %r1, 1.0, 0.5;",
    "mul.ftz.f32 %r2, 0f80800000, 0.5;",
  ]);
  await step();
  await pane.locator(".number-line").waitFor();
  assert.deepEqual([await texts(".rounding-exact"), await texts(".neighbour-value")], [["1.5"], ["1"]]);
  assert.match((await texts('[data-side="below"]'))[0], /✓ \.sat clamped it to this/);
  assert.doesNotMatch(await pane.textContent(), /nothing is lost|needs no rounding/);
  await audit();
  await step();
  assert.match((await texts('[data-side="above"]'))[0], /^-00x80000000 ✓ \.ftz gave this instead/);
});
