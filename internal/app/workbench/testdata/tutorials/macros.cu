#include <stdio.h>
#include <time.h>
#define gpuErrchk(answer) { gpuAssert((answer), __FILE__, __LINE__); }
#define LOG(format, ...) fprintf(stderr, format, ##__VA_ARGS__)
#define BUFFER(T, name) T *name; cudaMalloc(&name, 16)
#define LAUNCH(kernel, ...) kernel<<<1, 4>>>(__VA_ARGS__)
#define VECTOR(T) make_##T##2

inline void gpuAssert(cudaError_t code, const char *file, int line, bool abort = true) {
  if (code != cudaSuccess) {
    LOG("%s %s %d\n", cudaGetErrorString(code), file, line);
    if (abort) exit(code);
  }
}

template <class T> __global__ void twice(const T *in, T *out, int n) {
  auto both = VECTOR(float)(in[threadIdx.x], in[threadIdx.x]);
  out[threadIdx.x] = both.x + both.y;
}

int main() {
  srand(time(NULL));
#ifdef USE_DOUBLE
  typedef double real;
#else
  typedef float real;
#endif
  BUFFER(real, in);
  BUFFER(real, out);
  LAUNCH(twice, in, out, 4);
  gpuErrchk(cudaPeekAtLastError());
}
