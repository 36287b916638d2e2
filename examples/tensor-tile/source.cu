typedef _Float16 half2 __attribute__((ext_vector_type(2)));

__device__ static int pack(int low, int high) {
  half2 pair = {(_Float16)low, (_Float16)high};
  return __builtin_bit_cast(int, pair);
}

// D = A * B. A[r][k] is r + k; B[k][c] is 1 where k <= c.
extern "C" __global__ void tile(float *d) {
  int group = threadIdx.x / 4, k = threadIdx.x % 4 * 2;
  int a_top = pack(group + k, group + k + 1);
  int a_bottom = pack(group + 8 + k, group + 9 + k);
  int b = pack(k <= group, k + 1 <= group);
  float *top = d + group * 8 + k, *bottom = top + 64;
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%7, %7, %7, %7};"
      : "=f"(top[0]), "=f"(top[1]),
        "=f"(bottom[0]), "=f"(bottom[1])
      : "r"(a_top), "r"(a_bottom), "r"(b), "f"(0.0f));
}
