#include <cstdio>

__global__ void add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1000;
  const size_t bytes = n * sizeof(float);
  float a[n], b[n], sum[n];
  for (int i = 0; i < n; i++) a[i] = i, b[i] = 0.5f * i;

  float *d_a, *d_b, *d_sum;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_sum, bytes);
  cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);

  add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_sum, n);

  cudaMemcpy(sum, d_sum, bytes, cudaMemcpyDeviceToHost);
  printf("sum[6] = %g, sum[999] = %g\n", sum[6], sum[999]);

  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_sum);
}
