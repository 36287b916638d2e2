// What CUDA source may use with no #include. It is compiled for every edit, so it stays small.

#define __CUDACC__ 1

#ifdef __PLAYGROUND_KEEP_UNCALLED__
#define __device__ \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wignored-attributes\"") \
  __attribute__((device, used)) _Pragma("clang diagnostic pop")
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

// Builtins that the headers use, and an older clang lacks.
#if !__has_builtin(__builtin_elementwise_minnum)
#define __builtin_elementwise_minnum __builtin_elementwise_min
#define __builtin_elementwise_maxnum __builtin_elementwise_max
#endif
#if !__has_builtin(__builtin_elementwise_minimum)
#define __builtin_elementwise_minimum(a, b) ((((a) != (a)) | ((b) != (b))) ? (a) + (b) : __builtin_elementwise_min(a, b))
#define __builtin_elementwise_maximum(a, b) ((((a) != (a)) | ((b) != (b))) ? (a) + (b) : __builtin_elementwise_max(a, b))
#endif
#if !__has_builtin(__builtin_elementwise_fshl)
#define __builtin_elementwise_fshl(high, low, n) unsigned(((unsigned long long)(high) << 32 | (low)) << (n) % 32 >> 32)
#define __builtin_elementwise_fshr(high, low, n) unsigned(((unsigned long long)(high) << 32 | (low)) >> (n) % 32)
#endif
#if !__has_builtin(__scoped_atomic_fetch_uinc)
#define __scoped_atomic_fetch_uinc(p, limit, order, scope) __nvvm_atom_inc_gen_ui(p, limit)
#define __scoped_atomic_fetch_udec(p, limit, order, scope) __nvvm_atom_dec_gen_ui(p, limit)
#endif

// threadIdx, blockIdx, blockDim, gridDim and warpSize
#include <__clang_cuda_builtin_vars.h>
