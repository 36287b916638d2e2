__global__ void scale(int *data, int factor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] *= factor;
}
