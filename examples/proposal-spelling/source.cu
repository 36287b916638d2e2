// This builtin was proposed, and never landed under this name.
extern "C" __device__ float subtract_down(__fp16 a, float b) {
  return __nvvm_sub_mixed_rm_f16_f32(a, b);
}
