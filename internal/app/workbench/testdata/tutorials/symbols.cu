#include <cstdio>
#include <cstring>
#include <sys/time.h>

__constant__ float factor[2] = {2, 3};
__device__ __managed__ int calls;
__managed__ float offset = 0;

double seconds() {
  struct timeval now;
  gettimeofday(&now, NULL);
  return now.tv_sec + now.tv_usec * 1e-6;
}

static __global__ void twice(const float *in, float *out, int n) {
  atomicAdd(&calls, 1);
  out[threadIdx.x] = fmaf(in[threadIdx.x], factor[0], offset);
}

int main(void) {
  float values[2] = {2, 3};
  cudaMemcpyToSymbol(factor, values, sizeof values);
  twice<<<1, 4>>>(nullptr, nullptr, 4);
  cudaDeviceSynchronize();
  std::printf("%d calls in %f s\n", calls, seconds());
}
