#include <cstdio>

__constant__ float gain;

__global__ void amplify(float *samples) { samples[threadIdx.x] *= gain; }

int main() {
  float wanted;
  if (scanf("%f", &wanted) != 1) {
    fprintf(stderr, "give a gain as input\n");
    return 1;
  }
  cudaMemcpyToSymbol(gain, &wanted, sizeof wanted);

  float *samples;
  cudaMallocManaged(&samples, 8 * sizeof(float));
  for (int i = 0; i < 8; i++) samples[i] = i;

  amplify<<<1, 8>>>(samples);
  cudaDeviceSynchronize();

  for (int i = 0; i < 8; i++) printf("%g%c", samples[i], i < 7 ? ' ' : '\n');
  cudaFree(samples);
}
