// Adds 1 + 2 + ... + 32, one term from each lane.
extern "C" __global__ void reduce(int *total) {
  int sum = threadIdx.x + 1;
  for (int gap = 16; gap > 0; gap /= 2)
    sum += __nvvm_shfl_sync_down_i32(~0u, sum, gap, 31);
  if (threadIdx.x == 0)
    *total = sum;
}
