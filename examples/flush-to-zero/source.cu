// The same sum, keeping and flushing subnormals.
extern "C" __device__ void tiny_sum(
    float a, float b, float *out) {
  out[0] = __nvvm_add_rn_f(a, b);
  out[1] = __nvvm_add_rn_ftz_f(a, b);
}
