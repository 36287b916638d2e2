// a - b in each rounding mode.
extern "C" __device__ void sub_modes(
    __bf16 a, float b, float *out) {
  // to nearest, ties to even
  out[0] = __nvvm_add_rn_f(a, -b);
  // toward zero
  out[1] = __nvvm_add_rz_f(a, -b);
  // toward -infinity
  out[2] = __nvvm_add_rm_f(a, -b);
  // toward +infinity
  out[3] = __nvvm_add_rp_f(a, -b);
}
