#include <cstdlib>
#include <functional>

template <class F> __global__ void twice(const float *in, float *out, int n, F f) {
  if (threadIdx.x < n) out[threadIdx.x] = f(in[threadIdx.x]);
}

int main() {
  float *in = static_cast<float *>(std::aligned_alloc(64, 64));
  auto doubling = [] __device__(float x) { return __fadd_rn(x, x); };
  auto run = [&](auto f) { twice<<<1, 4>>>(in, in, 4, f); };
  run(doubling);
}
