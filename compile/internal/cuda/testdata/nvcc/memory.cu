#include <cuda_pipeline.h>

HELPER uint4 copied(const Row &row, int size, int zeros) {
  __shared__ uint4 tile[128];
  tile[threadIdx.x] = make_uint4(1, 2, 3, 4);
  __pipeline_memcpy_async(tile + threadIdx.x, row.integers, size, zeros);
  __pipeline_commit();
  __pipeline_commit();
  __pipeline_wait_prior(1);
  return tile[threadIdx.x];
}
__constant__ int constants[4] = {5, 6, 7, 8};
