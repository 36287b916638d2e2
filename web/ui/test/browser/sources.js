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
