#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <iostream>
#include <type_traits>

template <class T> __global__ void twice(const float *in, float *out, int n) {
  static_assert(!std::is_integral_v<T>);
  T x = in[threadIdx.x];
  x += __shfl_sync(0xf, x, threadIdx.x);
  out[threadIdx.x] = x;
}

int main() {
  float *data;
  std::cout << __half2float(__float2half(1.5f));
  twice<half><<<1, 4>>>(data, data, 4);
  twice<nv_bfloat16><<<1, 4>>>(data, data, 4);
}
