#include <cuda.h>
#include <cassert>

template <class T> struct SharedMemory {
  __device__ inline operator T *() {
    extern __shared__ int raw[];
    return (T *)raw;
  }
};

template <class T, unsigned blockSize> __global__ void twice(const T *in, T *out, int n) {
  T *staged = SharedMemory<T>();
  assert(blockDim.x <= blockSize);
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[n - 1 - threadIdx.x] = 2 * staged[n - 1 - threadIdx.x];
}

template <class T> void launch(int threads, const T *in, T *out, int n, cudaStream_t stream) {
  dim3 block(threads, 1, 1), grid(1);
  switch (threads) {
  case 64:
    twice<T, 64><<<grid, block, threads * sizeof(T), stream>>>(in, out, n);
    break;
  default:
    twice<T, 32><<<grid, block, threads * sizeof(T), stream>>>(in, out, n);
  }
}

template <class T> bool test(int n) {
  T *in = nullptr, *out = nullptr;
  cudaStream_t streams[2];
  for (auto &stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  launch(32, in, out, n, streams[0]);
  return cudaStreamSynchronize(streams[0]) == cudaSuccess;
}

int main() { return test<float>(4) && test<int>(4) ? 0 : 1; }
