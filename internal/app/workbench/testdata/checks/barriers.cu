// Named barriers and mbarriers. A comment gives the blocks and threads of the launch, then a pattern for the first finding, if any.
#define BAR(how) asm volatile("bar." how ";" ::: "memory")

__device__ void set_up(long *barrier, int count) {
  if (threadIdx.x == 0) asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(barrier), "r"(count) : "memory");
  __syncthreads();
}

__device__ void arrive(long *barrier) { asm volatile("{ .reg .b64 state; mbarrier.arrive.b64 state, [%0]; }" ::"l"(barrier) : "memory"); }

__device__ void await(long *barrier, int phase) {
  for (int ended = 0; !ended;)
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                 : "=r"(ended) : "l"(barrier), "r"(phase & 1) : "memory");
}

// 1x64
__global__ void two_phases_a_round(int *out, int *flags) {
  __shared__ long barrier;
  __shared__ int s[64];
  set_up(&barrier, 64);
  for (int i = 0; i < 3; i++) {
    s[threadIdx.x] = i;
    arrive(&barrier), await(&barrier, 0);
    out[threadIdx.x] += s[63 - threadIdx.x];
    arrive(&barrier), await(&barrier, 1);
  }
}

// 1x64 race: thread \d+ (reads|writes) s\[\d+\]
__global__ void one_phase_a_round(int *out, int *flags) {
  __shared__ long barrier;
  __shared__ int s[64];
  set_up(&barrier, 64);
  for (int i = 0; i < 3; i++) {
    s[threadIdx.x] = i;
    arrive(&barrier), await(&barrier, i);
    out[threadIdx.x] += s[63 - threadIdx.x];
  }
}

// 1x96
__global__ void a_phase_follows_the_one_before(int *out, int *flags) {
  __shared__ long barrier;
  set_up(&barrier, 1);
  if (threadIdx.x == 0) {
    *out = 1;
    arrive(&barrier);
    atomicExch(flags, 1);
  } else if (threadIdx.x == 32) {
    while (atomicAdd(flags, 0) != 1) {}
    arrive(&barrier);
    atomicExch(flags, 2);
  } else if (threadIdx.x == 64) {
    while (atomicAdd(flags, 0) != 2) {}
    await(&barrier, 1);
    out[1] = *out;
  }
}

// 1x64
__global__ void producer_and_consumer(int *out, int *flags) {
  __shared__ int s[32];
  for (int i = 0, t = threadIdx.x; i < 3; i++) {
    if (t < 32) {
      if (i > 0) BAR("sync 2, 64");
      s[t] = i;
      BAR("arrive 1, 64");
    } else {
      BAR("sync 1, 64");
      out[t] += s[t - 32];
      if (i < 2) BAR("arrive 2, 64");
    }
  }
}

// 1x64 race: thread 32 reads s\[0\], which thread 0 writes
__global__ void producer_arrives_too_early(int *out, int *flags) {
  __shared__ int s[32];
  int t = threadIdx.x;
  if (t < 32) {
    BAR("arrive 1, 64");
    s[t] = t;
  } else {
    BAR("sync 1, 64");
    out[t] = s[t - 32];
  }
}

// 1x64 race: thread 32 reads s\[0\], which thread 0 writes
__global__ void barrier_leaves_the_producer_out(int *out, int *flags) {
  __shared__ int s[32];
  int t = threadIdx.x;
  if (t < 32) {
    s[t] = t;
  } else {
    BAR("sync 1, 32");
    out[t] = s[t - 32];
  }
}

// 1x64 sync: thread 32 waits at the barrier on PTX line \d+ instead of this bar.sync
__global__ void a_barrier_on_each_side(int *out, int *flags) {
  int t = threadIdx.x;
  if (t < 32) {
    flags[t] = t;
    __syncthreads();
    atomicAdd(out, 1);
  } else {
    __syncthreads();
    out[t] = flags[t - 32];
  }
}
