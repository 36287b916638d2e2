// Kernels that are correct since sm_70. A comment gives the launch, then a pattern for the first finding on older targets.

// 1x32 sync: thread 1 waits in a loop for flags\[0\], which thread 0 of the same warp writes
__global__ void lock_opened_after_the_loop(int *out, int *flags) {
  while (atomicCAS(flags, 0, 1) != 0) {}
  *out += 2;
  __threadfence();
  atomicExch(flags, 0);
}

// 1x4 sync: thread \d waits in a loop for flags\[0\]
__global__ void lock_taken_in_rounds(int *out, int *flags) {
  for (int round = 0; round < 2 + flags[1]; round++) {
    while (atomicCAS(flags, 0, 1) != 0) {}
    *out += 2;
    __threadfence();
    atomicExch(flags, 0);
  }
}

// 1x2 sync: thread 1 waits in a loop for flags\[0\]
__global__ void flag_raised_on_the_other_side_of_a_branch(int *out, int *flags) {
  if (threadIdx.x == 0) atomicExch(flags, 1);
  else while (atomicAdd(flags, 0) == 0) {}
}

// 1x32
__global__ void flag_raised_before_the_wait(int *out, int *flags) {
  volatile int *flag = flags;
  if (threadIdx.x == 0) *flag = 1;
  while (*flag == 0) {}
}

// 2x64
__global__ void lock_taken_by_one_lane_of_each_warp(int *out, int *flags) {
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS(flags, 0, 1) != 0) {}
  *out += 2;
  __threadfence();
  atomicExch(flags, 0);
}

// 2x64
__global__ void swap_loop(int *out, int *flags) {
  int old = *out, assumed;
  do assumed = old, old = atomicCAS(out, assumed, assumed + 1);
  while (assumed != old);
}

// 1x32
__global__ void lanes_take_turns_at_a_lock(int *out, int *flags) {
  for (int turn = 0; turn < 32; turn++) {
    if (threadIdx.x == turn) {
      while (atomicCAS(flags, 0, 1) != 0) {}
      *out += 2;
      __threadfence();
      atomicExch(flags, 0);
    }
    __syncwarp();
  }
}
