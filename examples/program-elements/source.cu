#include <cstdio>

__global__ void number(int *values) { values[threadIdx.x] = threadIdx.x + 1; }

int main() {
  const int n = 8;
  int values[n] = {}, *d_values;
  cudaMalloc(&d_values, n * sizeof(int));
  number<<<1, n>>>(d_values);
  cudaMemcpy(values, d_values, n, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) printf("%d%c", values[i], i < n - 1 ? ' ' : '\n');
  cudaFree(d_values);
}
