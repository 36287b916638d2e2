// Builds a word from four of the eight bytes of high:low.
extern "C" __device__ unsigned pick(unsigned low, unsigned high, unsigned selector) {
  return __nvvm_prmt(low, high, selector);
}
