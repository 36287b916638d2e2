#include <stdio.h>

typedef unsigned long long uint64_t;
typedef struct { float x, y; } float2;

__host__ __device__ float max(float a, float b) { return a > b ? a + a : b + b; }
float rsqrtf(float x) { return 1 / sqrtf(x); }

#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *address, double value) { return *address += value; }
#endif

extern "C" {
__global__ void twice(const float *in, float *out, int n) {
  uint64_t half = threadIdx.x;
  float2 pair = {in[half], 0};
  out[half] = max(pair.x, pair.y);
}
}

int main() { twice<<<1, 4>>>(0, 0, 4); }
