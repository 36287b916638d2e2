// a * b + c in each rounding mode.
extern "C" __device__ void fma_modes(
    __fp16 a, __fp16 b, float c, float *out) {
  // to nearest, ties to even
  out[0] = __nvvm_fma_rn_f(a, b, c);
  // toward zero
  out[1] = __nvvm_fma_rz_f(a, b, c);
  // toward -infinity
  out[2] = __nvvm_fma_rm_f(a, b, c);
  // toward +infinity
  out[3] = __nvvm_fma_rp_f(a, b, c);
}
