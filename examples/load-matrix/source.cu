// Transposes an 8 by 8 matrix of 16-bit cells.
extern "C" __global__ void transpose(unsigned *pairs) {
  __shared__ __align__(16) short cells[8][8];
  int lane = threadIdx.x;
  int row = lane / 4, column = lane % 4 * 2;
  cells[row][column] = 10 * row + column;
  cells[row][column + 1] = 10 * row + column + 1;
  __syncthreads();
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x1.trans.b16 {%0}, [%1];"
      : "=r"(pairs[lane]) : "l"(cells[lane % 8]) : "memory");
}
