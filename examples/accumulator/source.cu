// Adds x to start n times, in f16 and in f32.
extern "C" __device__ float lost(_Float16 start, _Float16 x, int n) {
  _Float16 narrow = start;
  float wide = start;
#pragma nounroll
  for (int i = 0; i < n; i++) {
    narrow += x;
    wide = __nvvm_add_rn_f(x, wide);
  }
  return wide - narrow;
}
