// <cuda_pipeline.h>: asynchronous copies from global to shared memory. Before sm_80 they are plain ones.

//> __pipeline_{memcpy_async,commit,wait_prior}
#if __CUDA_ARCH__ >= 800
#define _COPY(cache, bytes) \
  asm volatile("cp.async." cache ".shared.global [%0], [%1], " #bytes ", %2;" \
               : : "r"(unsigned(__cvta_generic_to_shared(to))), "l"(__cvta_generic_to_global(from)), "r"(unsigned(size - zeros)) : "memory")
_FN void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
  if (size == 4) _COPY("ca", 4);
  else if (size == 8) _COPY("ca", 8);
  else if (size == 16) _COPY("cg", 16);
  else __builtin_trap();
}
_FN void __pipeline_commit() { asm volatile("cp.async.commit_group;" : : : "memory"); }
// The instruction takes a constant. CUDA too waits for more than it need above 8.
#define _WAIT(n) if (pending == n) asm volatile("cp.async.wait_group " #n ";" : : : "memory");
_FN void __pipeline_wait_prior(size_t pending) {
  if (pending > 8) pending = 8;
  _WAIT(0) _WAIT(1) _WAIT(2) _WAIT(3) _WAIT(4) _WAIT(5) _WAIT(6) _WAIT(7) _WAIT(8)
}
#else
_FN void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
  __builtin_memcpy(to, from, size - zeros);
  __builtin_memset((char *)to + size - zeros, 0, zeros);
}
_FN void __pipeline_commit() {}
_FN void __pipeline_wait_prior(size_t) {}
#endif
