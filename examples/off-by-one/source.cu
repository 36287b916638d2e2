// Fills out[0] to out[n - 1], or means to.
extern "C" __global__ void squares(int *out, int n) {
  int i = threadIdx.x;
  if (i <= n)
    out[i] = i * i;
}
