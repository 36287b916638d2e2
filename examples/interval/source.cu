// bounds[0] <= a / b <= bounds[1]
extern "C" __device__ void bracket(
    float a, float b, float *bounds) {
  bounds[0] = __nvvm_div_rm_f(a, b);
  bounds[1] = __nvvm_div_rp_f(a, b);
}
