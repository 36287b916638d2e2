// Reverses the low bits of index; bits is from 1 to 32.
extern "C" __device__ unsigned partner(unsigned index, unsigned bits) {
  unsigned mirrored = __builtin_bitreverse32(index);
  return mirrored >> (32 - bits);
}
