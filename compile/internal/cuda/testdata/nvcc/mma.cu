#include <mma.h>

using namespace nvcuda::wmma;

__shared__ __align__(32) char factor_room[32 * 32 * 8];
__shared__ __builtin_align__(32) char sum_room[32 * 32 * 8];

// A warp multiplies two matrices of small whole numbers, and each lane gives a digest of the product.
template <class T, class Sum, int m, int n, int k, class LayoutA, class LayoutB>
HELPER ull product(const Row &row, layout_t layout, bool saturate = false) {
  fragment<matrix_a, m, n, k, T, LayoutA> a;
  fragment<matrix_b, m, n, k, T, LayoutB> b;
  fragment<accumulator, m, n, k, Sum> sum, start;
  auto *factors = (typename decltype(a)::storage_element_type *)factor_room;
  Sum *sums = (Sum *)sum_room;
#pragma unroll 1
  for (int i = 0; i < 32; i++) factors[32 * i + threadIdx.x] = int(row.integers[i % 12] >> i & 7), sums[32 * i + threadIdx.x] = i;
  __syncwarp();
  load_matrix_sync(a, factors, 32);
  load_matrix_sync(b, factors, 32);
  load_matrix_sync(sum, sums, 32, layout);
  fill_fragment(start, Sum(INT_MAX - 200));
  mma_sync(sum, a, b, sum);
  if constexpr (std::is_integral_v<Sum>) mma_sync(start, a, b, start, saturate);
  __syncwarp();
  store_matrix_sync(sums, sum, 32, layout);
  __syncwarp();
  ull digest = (a.num_elements * 100 + b.num_storage_elements) * 100 + sum.num_elements + ll(start.x[1]);
#pragma unroll 1
  for (int i = 0; i < 32; i++) digest = 31 * digest + int(sums[32 * i + threadIdx.x]);
  return digest;
}
