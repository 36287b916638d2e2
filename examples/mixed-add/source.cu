// Adds a half to a float and rounds toward +infinity.
extern "C" __device__ float add_up(__fp16 a, float b) {
  return __nvvm_add_rp_f(a, b);
}
