// Stores side by side, then stride elements apart.
extern "C" __global__ void spread(
    int *dense, int *sparse, int stride) {
  int lane = threadIdx.x;
  dense[lane] = lane;
  sparse[lane * stride] = lane;
}
