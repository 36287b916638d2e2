// Kernels with no bug. A comment such as "2x64" gives the blocks and threads of the launch.
#include <cuda_pipeline.h>

// 4x64
__global__ void own_element(int *out, int *flags) { out[blockIdx.x * blockDim.x + threadIdx.x] += flags[threadIdx.x]; }

// 4x64
__global__ void one_value_from_all(int *out, int *flags) { *out = 1; }

// 1x64
__global__ void barrier_orders_global_memory(int *out, int *flags) {
  flags[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = flags[63 - threadIdx.x];
}

// 2x64
__global__ void neighbouring_bytes(int *out, int *flags) { ((char *)out)[threadIdx.x * 2 + blockIdx.x] += 1; }

// 1x64
__global__ void whole_warp_returns(int *out, int *flags) {
  __shared__ int s[32];
  int t = threadIdx.x;
  if (t >= 32) { out[t] = 0; return; }
  s[t] = t;
  __syncthreads();
  out[t] = s[31 - t];
}

// 1x64
__global__ void part_of_a_warp_returns(int *out, int *flags) {
  __shared__ int s[64];
  int t = threadIdx.x;
  if (t % 8 > 4)
    return;
  s[t] = t;
  __syncthreads();
  out[t] = s[t ^ 32];
}

// 1x2
__global__ void swap_seeded_by_a_plain_read(int *out, int *flags) {
  __shared__ int s;
  s = 0;
  __syncthreads();
  int old;
  do old = s; while (atomicCAS(&s, old, old + 1) != old);
}

__device__ __noinline__ bool replace(int *at, int expected, int next) { return atomicCAS(at, expected, next) == expected; }

// 3x64
__global__ void swap_in_a_function(int *out, int *flags) {
  int old;
  do old = *out; while (!replace(out, old, old + 3));
}

// 3x64
__global__ void float_maximum(int *out, int *flags) {
  int old = *out, assumed;
  do {
    assumed = old;
    old = atomicCAS(out, assumed, __float_as_int(fmaxf(threadIdx.x, __int_as_float(assumed))));
  } while (assumed != old);
}

// 5x64
__global__ void last_block_sums(int *out, int *flags) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    out[1 + blockIdx.x] = blockIdx.x;
    __threadfence();
    last = atomicInc((unsigned *)flags, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x) atomicAdd(out, out[1 + threadIdx.x]);
  if (last && threadIdx.x == 0) *flags = 0;
}

// 3x64
__global__ void fence_then_barrier_then_count(int *out, int *flags) {
  __shared__ bool last;
  out[blockIdx.x * 64 + threadIdx.x] = threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) last = atomicAdd(flags, 1) == 2;
  __syncthreads();
  if (last) out[threadIdx.x] += out[64 + threadIdx.x] + out[191 - threadIdx.x];
}

// 3x40
__global__ void lock(int *out, int *flags) {
  while (atomicCAS(flags, 0, 1) != 0) {}
  __threadfence();
  *out += 1;
  __threadfence();
  atomicExch(flags, 0);
}

// 3x40
__global__ void lock_opened_by_a_volatile_store(int *out, int *flags) {
  while (atomicExch(flags, 1) != 0) {}
  *(volatile int *)out = *(volatile int *)out + 1;
  __threadfence();
  *(volatile int *)flags = 0;
}

// 4x32
__global__ void chained_scan(int *out, int *flags) {
  volatile int *ready = flags;
  int b = gridDim.x - 1 - blockIdx.x;
  if (threadIdx.x > 0) return;
  if (b > 0) while (ready[b - 1] == 0) {}
  out[b] = b + (b > 0 ? out[b - 1] : 0);
  __threadfence();
  ready[b] = 1;
}

// 4x1
__global__ void value_is_its_own_flag(int *out, int *flags) {
  volatile int *sums = out;
  int before = 1;
  if (blockIdx.x > 0) {
    before = sums[blockIdx.x - 1];
    while (before == 0) before = sums[blockIdx.x - 1];
  }
  sums[blockIdx.x] = before + 1;
}

// 3x64
__global__ void barrier_of_the_grid(int *out, int *flags) {
  int i = blockIdx.x * 64 + threadIdx.x;
  for (int round = 1; round <= 2; round++) {
    out[round * 192 + i] = out[(round - 1) * 192 + 191 - i] + 1;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      if (atomicAdd(flags, 1) == 3 * round - 1) atomicAdd(flags + 1, 1);
      while (*(volatile int *)(flags + 1) < round) {}
    }
    __syncthreads();
  }
}

// 1x64
__global__ void two_stages(int *out, int *flags) {
  __shared__ int s[2][64];
  int t = threadIdx.x, sum = 0;
  __pipeline_memcpy_async(&s[0][t], flags + t, 4);
  __pipeline_commit();
  for (int i = 0; i < 4; i++) {
    if (i < 3) __pipeline_memcpy_async(&s[(i + 1) & 1][t], flags + 64 * (i + 1) + t, 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    sum += s[i & 1][63 - t];
    __syncthreads();
  }
  out[t] = sum;
}

// 1x64
__global__ void same_copy_from_two_warps(int *out, int *flags) {
  __shared__ int s[32];
  __pipeline_memcpy_async(&s[threadIdx.x % 32], flags + threadIdx.x % 32, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = s[31 - threadIdx.x % 32];
}

__device__ __noinline__ void fill(int *from, int *to) { while (to != from) *--to = 1; }

// 1x32
__global__ void pointers_that_change_variable(int *out, int *flags) {
  __shared__ int a[32], b[32];
  int t = threadIdx.x, mine[5], other[3], *from = a, *to = b;
  fill(mine, mine + 5);
  fill(other, other + 3);
  from[t] = (t & 1 ? mine : other)[t % 3];
  for (int d = 1; d < 32 + *flags; d *= 2) {
    __syncthreads();
    to[t] = from[t] + (t >= d ? from[t - d] : 0);
    int *swapped = from;
    from = to, to = swapped;
  }
  out[t] = from[t];
}

// 300x64
__global__ void every_block_is_freed(int *out, int *flags) {
  int *volatile p = (int *)malloc(8);
  *p = 1;
  atomicAdd(out, *p);
  free(p);
}

// 3x4
__global__ void ticket_lock(int *out, int *flags) {
  volatile int *serving = flags + 1;
  int ticket = atomicAdd(flags, 1);
  while (*serving != ticket) {}
  __threadfence();
  *out += 1;
  __threadfence();
  *serving = *serving + 1;
}

// 6x1
__global__ void status_and_sum_in_one_word(int *out, int *flags) {
  volatile unsigned long long *states = (unsigned long long *)flags;
  unsigned sum = 0, b = blockIdx.x;
  states[b] = 1ull << 32 | b;
  for (int p = b - 1; p >= 0; p--) {
    unsigned long long state;
    do state = states[p]; while (state >> 32 == 0);
    sum += state;
    if (state >> 32 == 2) break;
  }
  states[b] = 2ull << 32 | (sum + b);
}

__device__ __noinline__ void meet() { __syncthreads(); }

// 1x64
__global__ void return_before_a_call_with_a_barrier(int *out, int *flags) {
  if (threadIdx.x >= 40) return;
  meet();
  out[threadIdx.x] = 1;
}

__device__ __noinline__ bool exchange(int *at, int &expected, int next) {
  int assumed = expected;
  expected = atomicCAS(at, assumed, next);
  return expected == assumed;
}

// 2x32
__global__ void expected_value_by_reference(int *out, int *flags) {
  int old = *out;
  while (!exchange(out, old, old + 1)) {}
}

#define LEAVE return
#define LEAVE_IF(condition) if (condition) LEAVE

// 1x64
__global__ void return_in_a_macro(int *out, int *flags) {
  LEAVE_IF(threadIdx.x >= 40);
  __syncthreads();
  out[threadIdx.x] = 1;
}

// 1x64
__global__ void a_flag_for_each_lane(int *out, int *flags) {
  __shared__ volatile int ready[32];
  int t = threadIdx.x;
  if (t < 32) ready[t] = 0;
  __syncthreads();
  if (t < 32) {
    while (!ready[t]) __nanosleep(10);
    out[t] = flags[t];
  } else {
    flags[t - 32] = t;
    __threadfence_block();
    ready[t - 32] = 1;
  }
}
