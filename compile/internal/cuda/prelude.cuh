// What CUDA source may use with no #include. It is compiled for every edit, so it stays small.

#define __CUDACC__ 1

#ifdef __PLAYGROUND_KEEP_UNCALLED__
#pragma clang diagnostic ignored "-Wignored-attributes"
#define __device__ __attribute__((device, used))
#else
#define __device__ __attribute__((device))
#endif
#define __global__ __attribute__((global))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

typedef __SIZE_TYPE__ size_t;

// threadIdx, blockIdx, blockDim, gridDim and warpSize
#include <__clang_cuda_builtin_vars.h>
