#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#include <cuda_runtime.h>

#define CHECK(call)                                                              \
  do {                                                                           \
    cudaError_t status = (call);                                                 \
    if (status != cudaSuccess) {                                                 \
      fprintf(stderr, "%s:%d %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                        \
    }                                                                            \
  } while (0)

__global__ void twice(const float *in, float *out, int n) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i < n) out[i] = in[i] + in[i];
}

static void fill(float *data, int n) {
  for (int i = 0; i < n; ++i) data[i] = rand() / (float)RAND_MAX;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 50000;
  size_t bytes = n * sizeof(float);
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  printf("%s\n", properties.name);
  float *host = (float *)malloc(bytes), *in = NULL, *out = NULL;
  fill(host, n);
  CHECK(cudaMalloc((void **)&in, bytes));
  CHECK(cudaMalloc(&out, bytes));
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  CHECK(cudaMemcpy(in, host, bytes, cudaMemcpyHostToDevice));
  cudaEventRecord(start);
  twice<<<(n + 255) / 256, 256>>>(in, out, n);
  CHECK(cudaGetLastError());
#pragma unroll
  for (int i = 0; i < 4; i++) printf("%f\n", fabs(host[i]));
  cudaFree(in), cudaFree(out), free(host);
  return 0;
}
