extern "C" __device__ int printf(const char *, ...);

extern "C" __global__ void hello() {
  printf("block %d, thread %d\n",
         blockIdx.x, threadIdx.x);
}
