#include <cstdio>

__global__ void square(int *values) { values[threadIdx.x] *= values[threadIdx.x]; }

int main() {
  const int half = 32;
  const size_t bytes = half * sizeof(int);
  int *values, *d_values;
  cudaMallocHost(&values, 2 * bytes);
  cudaMalloc(&d_values, 2 * bytes);
  for (int i = 0; i < 2 * half; i++) values[i] = i;

  cudaStream_t streams[2];
  for (int s = 0; s < 2; s++) {
    int start = s * half;
    cudaStreamCreate(&streams[s]);
    cudaMemcpyAsync(d_values + start, values + start, bytes, cudaMemcpyHostToDevice, streams[s]);
    square<<<1, half, 0, streams[s]>>>(d_values + start);
    cudaMemcpyAsync(values + start, d_values + start, bytes, cudaMemcpyDeviceToHost, streams[s]);
  }
  for (int s = 0; s < 2; s++) {
    cudaStreamSynchronize(streams[s]);
    printf("stream %d ends with %d\n", s + 1, values[s * half + half - 1]);
    cudaStreamDestroy(streams[s]);
  }
  cudaFree(d_values);
  cudaFreeHost(values);
}
