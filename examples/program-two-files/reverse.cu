#include "reverse.h"

__global__ void reverse(char *text, int length) {
  char mine = text[threadIdx.x];
  __syncthreads();
  text[length - 1 - threadIdx.x] = mine;
}

void reverseOnDevice(char *text, int length) {
  char *d_text;
  cudaMalloc(&d_text, length);
  cudaMemcpy(d_text, text, length, cudaMemcpyHostToDevice);
  reverse<<<1, length>>>(d_text, length);
  cudaMemcpy(text, d_text, length, cudaMemcpyDeviceToHost);
  cudaFree(d_text);
}
