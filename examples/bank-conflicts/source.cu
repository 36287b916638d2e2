constexpr int width = 32;

// Writes a column of a tile, and reads it upside down.
extern "C" __global__ void column(int *out) {
  __shared__ int tile[32][width];
  int lane = threadIdx.x;
  tile[lane][0] = lane;
  __syncthreads();
  out[lane] = tile[31 - lane][0];
}
