#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;

template <int size> __global__ void twice(const float *in, float *out, int n) {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<size> pair = cg::tiled_partition<size>(block);
  float other = pair.shfl_xor(in[block.thread_rank()], 1);
  cg::sync(block);
  out[block.thread_rank() ^ 1] = 2 * other;
}

int main() {
  int blocks = 0, n = 4;
  float *data;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, twice<2>, 4, 0);
  void *arguments[] = {&data, &data, &n};
  cudaLaunchCooperativeKernel((void *)twice<2>, blocks, 4, arguments);
}
