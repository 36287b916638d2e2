// Kernels with one bug each. A comment gives the blocks and threads of the launch, then a pattern for the first finding.
#include <cuda_pipeline.h>

// 1x64 race: .* out\[0\], .*__syncthreads.*several threads, use an atomic
__global__ void threads_bump_a_counter(int *out, int *flags) { *out += 1; }

// 3x2 race: thread 0 of block 1 reads out\[0\], which thread 0 of block 0 writes .*several blocks, use an atomic
__global__ void blocks_add_to_totals(int *out, int *flags) { out[threadIdx.x] += 1 + flags[blockIdx.x]; }

// 2x32 race: thread 0 of block 1 writes flags\[32\], which thread 0 of block 0 reads .*second launch
__global__ void barrier_does_not_join_blocks(int *out, int *flags) {
  int i = blockIdx.x * 32 + threadIdx.x;
  flags[i] = i;
  __syncthreads();
  out[i] = flags[i ^ 32];
}

__device__ int total;

// 2x1 race: thread 0 of block 1 writes total, which thread 0 of block 0 updates
__global__ void reset_beside_atomics(int *out, int *flags) {
  if (blockIdx.x == 1) total = 0;
  atomicAdd(&total, 5);
}

// 2x1 race: .* out\[0\], .*atomic only within its block
__global__ void atomic_of_too_small_a_scope(int *out, int *flags) { atomicAdd_block(out, 1); }

// 3x1 race: thread 0 of block 2 reads out\[\d\]
__global__ void count_without_a_fence(int *out, int *flags) {
  out[1 + blockIdx.x] = 7;
  if (atomicAdd(flags, 1) == 2) *out = out[1] + out[2];
}

// 2x1 race: thread 0 of block 1 reads out\[1\]
__global__ void fence_of_too_small_a_scope(int *out, int *flags) {
  out[1 + blockIdx.x] = 7;
  __threadfence_block();
  if (atomicAdd(flags, 1) == 1) *out = out[1];
}

// 2x1 race: thread 0 of block 1 reads out\[1\]
__global__ void write_after_the_fence(int *out, int *flags) {
  __threadfence();
  out[1 + blockIdx.x] = 7;
  if (atomicAdd(flags, 1) == 1) *out = out[1];
}

// 2x1 race: thread 0 of block 1 reads out\[0\]
__global__ void lock_without_a_fence(int *out, int *flags) {
  while (atomicCAS(flags, 0, 1) != 0) {}
  *out += 1;
  atomicExch(flags, 0);
}

// 1x128 race: thread \d+ (reads|writes) s\[\d+\], .*a fence waits for nobody
__global__ void fence_for_a_barrier(int *out, int *flags) {
  __shared__ volatile int s[128];
  int t = threadIdx.x;
  s[t] = t;
  __syncthreads();
  for (int d = 64; d; d /= 2) {
    __threadfence_block();
    if (t < d) s[t] += s[t + d];
  }
}

// 1x64 race: thread \d+ (reads|writes) flags\[\d+\]
__global__ void fence_for_a_barrier_in_global_memory(int *out, int *flags) {
  volatile int *v = flags;
  v[threadIdx.x] = threadIdx.x + 1;
  __threadfence();
  out[threadIdx.x] = v[63 - threadIdx.x];
}

// 1x4 race: thread 0 reads s\[3\] while the copy that thread 3 started .* may still be writing
__global__ void copy_not_awaited(int *out, int *flags) {
  __shared__ int s[4];
  int t = threadIdx.x;
  s[t] = -1;
  __syncthreads();
  __pipeline_memcpy_async(&s[t], flags + t, 4);
  __pipeline_commit();
  __syncthreads();
  out[t] = s[3 - t];
}

// 1x1 race: thread 0 reads s\[1\] while the copy that it started
__global__ void wait_for_one_group_too_few(int *out, int *flags) {
  __shared__ int s[2];
  for (int i = 0; i < 2; i++) {
    __pipeline_memcpy_async(&s[i], flags + i, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  *out = s[0] + s[1];
}

// 1x64 race: thread 0 reads s\[0\]\[63\] while the copy that thread 63 started
__global__ void stage_reused_without_a_barrier(int *out, int *flags) {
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
  }
  out[t] = sum;
}

// 1x1 race: thread 0 writes flags\[0\] while the copy that it started .* may still be reading
__global__ void source_changed_in_flight(int *out, int *flags) {
  __shared__ int s;
  __pipeline_memcpy_async(&s, flags, 4);
  __pipeline_commit();
  *flags = 9;
  __pipeline_wait_prior(0);
  *out = s;
}

// 1x32 out-of-bounds: thread 31 writes right\[32\], outside right, which has 32 elements
__global__ void shared_overrun(int *out, int *flags) {
  __shared__ int left[32], right[32];
  int t = threadIdx.x;
  right[t] = 100, left[t] = 0;
  __syncthreads();
  right[t + 1] = t;
  __syncthreads();
  out[t] = left[t] + right[t];
}

// 1x8 out-of-bounds: thread 0 reads tile\[-1\]\[7\], outside tile, which has 2 × 8 elements
__global__ void shared_underrun(int *out, int *flags) {
  __shared__ float edge[8], tile[2][8];
  int t = threadIdx.x;
  edge[t] = tile[0][t] = tile[1][t] = t;
  __syncthreads();
  out[t] = tile[*flags][t - 1] + edge[7 - t];
}

__device__ __noinline__ void fill(int *to, int count) { for (int i = 0; i < count; i++) to[i] = i; }

// 1x1 out-of-bounds: thread 0 writes second\[4\], outside second, which has 4 elements
__global__ void local_overrun_in_a_function(int *out, int *flags) {
  int first[4], second[4], third[4];
  fill(first, 4), fill(third, 4), fill(second, 5 + *flags);
  *out = first[*flags] + second[*flags] + third[*flags];
}

__constant__ int weights[3] = {1, 2, 3}, offsets[3] = {4, 5, 6};

// 1x4 out-of-bounds: thread 3 reads (weights|offsets)\[3\], outside
__global__ void constant_overrun(int *out, int *flags) { out[threadIdx.x] = weights[threadIdx.x] + offsets[threadIdx.x]; }

// 1x1 uninitialized: thread 0 reads sums\[2\], which nothing has written
__global__ void unset_local_element(int *out, int *flags) {
  int sums[4];
  fill(sums, 2);
  *out = sums[2 + *flags];
}

// 1x32 sync: thread 0 reaches bar.sync without lanes 1-3, 5-7,
__global__ void quarter_of_a_warp_at_a_barrier(int *out, int *flags) {
  if ((threadIdx.x & 3) == 0) {
    __syncthreads();
    out[threadIdx.x] = 1;
  }
}

// 1x32 sync: thread 0 reaches bar.sync without lanes 16-31
__global__ void half_a_warp_at_a_barrier(int *out, int *flags) {
  if (*flags) return;
  out[threadIdx.x] = 1;
  if (threadIdx.x < 16) __syncthreads();
}

// 1x32 sync: thread 0 reaches bar.sync without lanes 8-31
__global__ void barrier_in_a_loop_of_uneven_length(int *out, int *flags) {
  for (int i = threadIdx.x; i < 40 + *flags; i += 32) {
    out[i] = i;
    __syncthreads();
  }
}

// 1x64 sync: thread 32 goes on to PTX line \d+ without passing this bar.sync
__global__ void warp_goes_round_a_barrier(int *out, int *flags) {
  if (threadIdx.x < 32) __syncthreads();
  out[threadIdx.x] = 1;
}

// 1x64 race: thread \d+ (reads|writes) keys\[\d+\]
__global__ void volatile_data_that_is_only_compared(int *out, int *flags) {
  __shared__ volatile int keys[64];
  int t = threadIdx.x;
  keys[t] = 0;
  __syncthreads();
  keys[t] = t;
  __threadfence_block();
  out[t] = keys[63 - t] > t;
}
