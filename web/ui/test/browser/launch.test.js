import assert from "node:assert/strict";
import { assertAccessible } from "./axe.js";
import { browserSuite } from "./harness.js";

const test = browserSuite();

test("a list outlives other contents, and undoing in the form never touches the source", async (playground, {
  page,
}) => {
  const source = "__global__ void k(float *v) { v[threadIdx.x] += 1; }";
  await playground.write("cuda", source);
  await page.keyboard.type(" // typed");
  await playground.settled();
  const field = playground.control("Value of v");
  const proposed = await field.inputValue();
  await playground.fill("Value of v", "{5.0f, 6.5f}");
  await playground.pick("Contents of v", "zeros");
  await playground.pick("Contents of v", "values");
  assert.equal(await field.inputValue(), "{5.0f, 6.5f}");

  for (const label of ["Value of v", "Value of v", "Contents of v", "Grid", "Selected lane"]) {
    await playground.control(label).press("ControlOrMeta+z");
    await playground.press("ControlOrMeta+z");
  }
  assert.deepEqual([await field.inputValue(), await playground.source()], [proposed, `${source} // typed`]);
  await field.press("ControlOrMeta+Shift+z");
  assert.equal(await field.inputValue(), "{5.0f, 6.5f}");
});

test("arguments keep their names through a swap, an error and a reload", async (playground, { page }) => {
  await playground.write("cuda", "__device__ int f(int a, int b) { return a - b; }");
  await playground.fill("Value of a", "10");
  await playground.fill("Value of b", "3");
  await playground.paste("__device__ int f(int b, int a) { return a - b }");
  await playground.settled();
  await playground.open(page.url());
  await playground.paste("__device__ int f(int b, int a) { return a - b; }");
  await playground.settled();
  await playground.click("Run");
  assert.equal(await playground.returned(), "0x00000007");
});

test("a pasted tutorial runs with its own launch, and the form says what it guessed", async (playground, { page }) => {
  await playground.write(
    "cuda",
    `__global__ void roll(float *v, int n) {
  extern __shared__ float ring[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  ring[threadIdx.x] = v[i];
  __syncthreads();
  v[i] = ring[(threadIdx.x + 1) % blockDim.x] + n;
}
int main() { int n = 2048; float *v; cudaMalloc(&v, n * sizeof(float)); roll<<<n / 64, 64, 256>>>(v, n); }`,
  );
  const values = ["Grid", "Block", "Shared bytes", "Value of v"].map((label) => playground.control(label).inputValue());
  assert.deepEqual(await Promise.all(values), ["32", "64", "256", "2048"]);
  await page.getByText("From the launch on line 8. Only guessed: the contents of v.").waitFor();
  await playground.click("Run");
  assert.match(await playground.result.textContent(), /2050\D*2051/);
  await playground.fill("Block", "32");
  await page.getByText("The launch on line 8 has block 64.").waitFor();
});

test("a variable that host code sets is asked for, and is kept by a link", async (playground, { page, visit }) => {
  await playground.write(
    "cuda",
    `__constant__ float gain; __device__ int calls;
__global__ void amplify(float *v) { v[threadIdx.x] *= gain; atomicAdd(&calls, 1); }
int main() { float three = 3, *v; cudaMemcpyToSymbol(gain, &three, 4); cudaMalloc(&v, 8); amplify<<<1, 2>>>(v); }`,
  );
  await playground.click("Run");
  assert.match(await playground.result.textContent(), /The launch does not set gain/);
  assert.equal(await page.locator(".callout.ok").count(), 0);
  await page.getByText("Host code sets gain at line 3").waitFor();
  await playground.click("Set gain");
  await playground.fill("Value of gain", "3");
  await assertAccessible(page, ".debugger-pane");
  const other = await visit(await playground.share());
  const cells = (name) => other.page.locator(`[data-buffer="${name}"] li`).allTextContents();
  assert.deepEqual(await Promise.all(["v", "gain", "calls"].map(cells)), [["3", "6"], ["3"], ["2"]]);
  assert.equal(await other.page.locator(".callout.ok").count(), 1);
});

test("an argument points inside its own buffer or another's", async (playground, { page }) => {
  await playground.write(
    "cuda",
    `__global__ void slope(const int *mid, int *out) { int t = threadIdx.x; out[t] = mid[t + 1] - mid[t - 1]; }
int main() { int *base, *out; cudaMalloc(&base, 24); cudaMalloc(&out, 8); slope<<<1, 2>>>(base + 1, out); }`,
  );
  assert.equal(await playground.control("mid points at element").inputValue(), "1");
  await playground.fill("Value of mid", "1 4 9 16 0 0");
  await playground.pick("Contents of out", "pointer");
  await playground.pick("Buffer that out points into", "mid");
  await playground.fill("out points at element", "4");
  await assertAccessible(page, ".debugger-pane");
  await playground.open(await playground.share());
  await playground.click("Run");
  assert.deepEqual(await page.locator(".result .cells li").allTextContents(), ["1", "4", "9", "16", "8", "12"]);
});
