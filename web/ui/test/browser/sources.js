export const ROTATE = `define i32 @rotate(i32 %a, i32 %n) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %n)
  ret i32 %r
}`;

export const ADD_UP = `__device__ float add(__fp16 h, float x) {
  return __nvvm_add_rp_f(h, x);
}`;

export const TWO_STEPS = `define i32 @f(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %mixed = xor i32 %sum, 255
  ret i32 %mixed
}`;

export const SCALE_KERNEL = `__global__ void scale(float *data, float factor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] *= factor;
}`;

export const PTX_SQUARE = `.version 8.0
.target sm_90
.address_size 64
.visible .func (.param .f32 out) square(.param .f32 x)
{
  .reg .f32 %f<3>;
  ld.param.f32 %f1, [x];
  mul.rn.f32 %f2, %f1, %f1;
  st.param.f32 [out], %f2;
  ret;
}`;

const HEADER = ".version 8.0\n.target sm_90\n.address_size 64";

export const PTX_CALLS = `${HEADER}
.func (.reg .u32 %y) triple(.reg .u32 %x)
{
  mul.lo.u32 %y, %x, 3;
  ret;
}
.visible .func (.reg .u32 %r) main()
{
  .reg .u32 %a, %b;
  mov.u32 %a, 7;
  call (%b), triple, (%a);
  add.u32 %a, %b, 1;
  shl.b32 %r, %a, 1;
  ret;
}`;

export const PTX_SPIN = `${HEADER}
.visible .func spin()
{
  .reg .u32 %n;
  mov.u32 %n, 0;
again:
  add.u32 %n, %n, 1;
  bra again;
}`;

export const PTX_DIVERGE = `${HEADER}
.visible .entry paths()
{
  .reg .pred %first, %low;
  .reg .b32 %lane, %v;
  mov.u32 %lane, %laneid;
  setp.eq.u32 %first, %lane, 0;
  @%first ret;
  setp.lt.u32 %low, %lane, 3;
  @%low bra low;
  neg.s32 %v, %lane;
  bar.warp.sync 0xfffffffe;
  ret;
low:
  mov.b32 %v, 0x3c00c000;
  bar.warp.sync 0xfffffffe;
  ret;
}`;

/** A kernel whose step n + 1 writes n to %rn. */
export function manyRegisters(count) {
  const moves = Array.from({ length: count }, (_, index) => `  mov.u32 %r${index}, ${index};`);
  const source = [HEADER, ".visible .entry many()", "{", `  .reg .u32 %r<${count}>;`, ...moves, "  ret;", "}"];
  return { language: "ptx", source: source.join("\n"), launch: { block: [32, 1, 1] } };
}
