// The rounding error of x * x, exactly.
extern "C" __device__ float square_error(float x) {
  float rounded = __nvvm_mul_rn_f(x, x);
  return __nvvm_fma_rn_f(x, x, -rounded);
}
