// Truncates one float in each thread.
extern "C" __global__ void to_int(
    const float *in, int *out) {
  int i = threadIdx.x;
  out[i] = __nvvm_f2i_rz(in[i]);
}
