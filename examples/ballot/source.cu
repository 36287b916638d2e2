// Packs the multiples of three to the front of kept.
extern "C" __global__ void filter(int *kept) {
  unsigned lane = threadIdx.x;
  bool keep = lane % 3 == 0;
  unsigned votes = __nvvm_vote_ballot_sync(~0u, keep);
  unsigned below = votes & ((1u << lane) - 1);
  if (keep)
    kept[__builtin_popcount(below)] = lane;
}
