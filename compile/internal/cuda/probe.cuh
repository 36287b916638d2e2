// What a probe of host code adds to it. The calls of the three functions with C names are read from its IR.

#undef __global__
#define __global__ __attribute__((nomerge))
#undef __launch_bounds__
#define __launch_bounds__(...)
#undef __grid_constant__
#define __grid_constant__
#define main __attribute__((flatten)) _main
#pragma clang force_cuda_host_device begin

extern "C" {
__attribute__((nomerge)) void _launched(int line, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, size_t sharedBytes);
__attribute__((nomerge)) void *_allocated(size_t bytes);
void _filled(void *buffer, int byte, size_t bytes);
}

// A program with no arguments does not get to call these.
int atoi(const char *);
long atol(const char *), strtol(const char *, char **, int);
double atof(const char *);
namespace std { using ::atoi, ::atol, ::strtol, ::atof; int stoi(const char *); }

template <int line> __forceinline__ void _launch(dim3 grid, dim3 block, size_t sharedBytes = 0) {
  _launched(line, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes);
}

template <class T> __forceinline__ void _allocate(T **pointer, size_t bytes) { *pointer = (T *)_allocated(bytes); }

// _Any is a value that LLVM cannot know.
struct _Any {
  template <class... Arguments> _Any(Arguments...) {}
  template <class T> operator T() const;
};
