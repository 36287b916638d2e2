// One program for many tests, as each build takes seconds. Its first argument chooses what it does.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include "lib/scale.cuh"

__global__ void spin(volatile int *flag) {
  while (!*flag) flag[1] = flag[1] + 1;
}

int main(int argc, char **argv) {
  auto is = [&](const char *mode) { return argc > 1 && !strcmp(argv[1], mode); };
  int factor = 2, values[4] = {1, 2, 3, 4}, *numbers;
  if (scanf("%d", &factor) == 1) fprintf(stderr, "read %d\n", factor);
  cudaMalloc(&numbers, sizeof values);
  cudaMemcpy(numbers, values, sizeof values, cudaMemcpyHostToDevice);
  scale<<<1, 4>>>(numbers, factor);
  scale<<<2, 2>>>(numbers, 10);
  cudaMemcpy(values, numbers, sizeof values, cudaMemcpyDeviceToHost);
  printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
  fflush(stdout);

  for (volatile bool loops = is("loop"); loops;) {}
  while (is("flood")) puts("π is not 3");
  while (is("launches")) scale<<<1, 1>>>(numbers, 1);
  while (is("hoard")) memset(*new char *volatile(new char[1 << 20]), 1, 1 << 20);
  if (is("spin")) {
    cudaMemset(numbers, 0, sizeof values);
    spin<<<1, 1>>>(numbers);
    cudaDeviceSynchronize();
  }
  if (is("crash")) *(volatile int *)nullptr = 1;
  if (is("twice")) cudaFree(numbers);
  cudaFree(numbers);
  return argc > 2 ? atoi(argv[2]) : 0;
}
