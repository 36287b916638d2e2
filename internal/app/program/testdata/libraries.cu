#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include <cuda/atomic>

#include "cases.h"

__global__ void count(int *total) { cuda::atomic_ref<int, cuda::thread_scope_device>(*total) += threadIdx.x; }

CASE(thrustAndAtomics) {
  thrust::device_vector<int> ones(3000, 1);
  count<<<1, 5>>>(ones.data().get());
  thrust::inclusive_scan(ones.begin(), ones.end(), ones.begin());
  printf("%d\n", int(ones.back()));  // prints 3010
}
