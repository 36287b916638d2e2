// Reverses 64 numbers through shared memory.
extern "C" __global__ void reverse(int *out) {
  __shared__ int slots[64];
  int t = threadIdx.x;
  slots[t] = t + 100;
  __syncthreads();
  out[t] = slots[63 - t];
}
