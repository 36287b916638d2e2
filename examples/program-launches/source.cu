#include <cstdio>
#include <cstdlib>

// Adds the upper half of the first n values to the lower half.
__global__ void fold(int *values, int n) {
  int i = threadIdx.x;
  values[i] += values[i + n / 2];
}

int main(int argc, char **argv) {
  int first = argc > 1 ? atoi(argv[1]) : 1;
  const int count = 64;
  int values[count];
  for (int i = 0; i < count; i++) values[i] = first + i;

  int *d_values;
  cudaMalloc(&d_values, sizeof values);
  cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);

  for (int n = count; n > 1; n /= 2) fold<<<1, n / 2>>>(d_values, n);

  int total;
  cudaMemcpy(&total, d_values, sizeof total, cudaMemcpyDeviceToHost);
  printf("%d + ... + %d = %d\n", first, first + count - 1, total);
  cudaFree(d_values);
}
