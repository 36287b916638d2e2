// Adds the same three numbers in two orders.
extern "C" __device__ void two_sums(
    float a, float b, float c, float *out) {
  out[0] = __nvvm_add_rn_f(__nvvm_add_rn_f(a, b), c);
  out[1] = __nvvm_add_rn_f(__nvvm_add_rn_f(a, c), b);
}
