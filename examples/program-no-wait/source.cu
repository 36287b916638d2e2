#include <cstdio>

__global__ void answer(int *result) { *result = 42; }

int main() {
  int *result;
  cudaMallocManaged(&result, sizeof(int));
  *result = 0;
  answer<<<1, 1>>>(result);
  printf("%d\n", *result);
  cudaFree(result);
}
