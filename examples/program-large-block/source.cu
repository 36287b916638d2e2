#include <cstdio>

__global__ void count(int *total) { atomicAdd(total, 1); }

int main() {
  const int threads = 2048;
  int total, *d_total;
  cudaMalloc(&d_total, sizeof total);
  cudaMemset(d_total, 0, sizeof total);
  count<<<1, threads>>>(d_total);
  cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
  printf("%d of %d threads ran\n", total, threads);
  cudaFree(d_total);
}
