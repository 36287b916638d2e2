// Gives each lane the sum of the terms up to its own.
extern "C" __global__ void scan(int *sums) {
  int lane = threadIdx.x;
  int sum = lane + 1;
  for (int gap = 1; gap < 32; gap *= 2) {
    int back = __nvvm_shfl_sync_up_i32(~0u, sum, gap, 0);
    if (lane >= gap)
      sum += back;
  }
  sums[lane] = sum;
}
