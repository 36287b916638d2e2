// x as an integer, in each rounding mode.
extern "C" __device__ void whole(float x, int *out) {
  out[0] = __nvvm_f2i_rn(x);
  out[1] = __nvvm_f2i_rz(x);
  out[2] = __nvvm_f2i_rm(x);
  out[3] = __nvvm_f2i_rp(x);
}
