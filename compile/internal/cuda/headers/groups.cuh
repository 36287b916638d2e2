// <cooperative_groups.h>: a block, its tiles of up to a warp, and the grid's ranks.

//> cooperative_groups
namespace cooperative_groups {
// A block, or a tile of one whose lanes are those of a mask.
struct thread_group {
  unsigned __size, __rank, __mask;
  _GENERIC unsigned size() const { return __size; }
  _GENERIC unsigned num_threads() const { return __size; }
  _GENERIC unsigned thread_rank() const { return __rank; }
  _GENERIC void sync() const { __mask ? __syncwarp(__mask) : __syncthreads(); }
};

struct thread_block : thread_group {
  _GENERIC static void sync() { __syncthreads(); }
  _GENERIC static dim3 group_index() { return blockIdx; }
  _GENERIC static dim3 thread_index() { return threadIdx; }
  _GENERIC static dim3 group_dim() { return blockDim; }
  _GENERIC static dim3 dim_threads() { return blockDim; }
};
_FN thread_block this_thread_block() {
  return {{blockDim.x * blockDim.y * blockDim.z, (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, 0}};
}

struct grid_group {
  _GENERIC static dim3 block_index() { return blockIdx; }
  _GENERIC static dim3 dim_blocks() { return gridDim; }
  _GENERIC static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  _GENERIC static unsigned long long block_rank() { return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  _GENERIC static unsigned long long size() { return num_blocks() * this_thread_block().size(); }
  _GENERIC static unsigned long long num_threads() { return size(); }
  _GENERIC static unsigned long long thread_rank() { return block_rank() * this_thread_block().size() + this_thread_block().thread_rank(); }
  __attribute__((device, unavailable("a barrier across the grid needs a cooperative launch, which the playground lacks"))) static void sync();
};
_FN grid_group this_grid() { return {}; }

_FN thread_group tiled_partition(const thread_group &parent, unsigned n) {
  return {n, parent.__rank % n, ~0u >> (32 - n) << (__nvvm_read_ptx_sreg_laneid() & -n)};
}

// Shuffles a value of any type, a word at a time.
template <class T, class F> _GENERIC T __by_words(T x, F shuffle) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &x, sizeof(T));
#pragma unroll
  for (unsigned &word : words) word = shuffle(word);
  __builtin_memcpy((void *)&x, words, sizeof(T));
  return x;
}
#define _BY_WORDS(shuffle, ...) __by_words(x, [&](unsigned word) __attribute__((always_inline, nodebug)) { return shuffle(__mask, word, __VA_ARGS__); })

// The lanes that were active together, ranked in their order.
struct coalesced_group : thread_group {
  _GENERIC void sync() const { __syncwarp(__mask); }
  template <class T> _GENERIC T shfl(T x, unsigned rank) const { return _BY_WORDS(__shfl_sync, __nvvm_fns(__mask, 0, rank + 1)); }
  _GENERIC int any(int holds) const { return __any_sync(__mask, holds); }
  _GENERIC int all(int holds) const { return __all_sync(__mask, holds); }
};
_FN coalesced_group coalesced_threads() {
  unsigned mask = __activemask();
  return {{unsigned(__builtin_popcount(mask)), unsigned(__builtin_popcount(mask & __nvvm_read_ptx_sreg_lanemask_lt())), mask}};
}

template <unsigned n, class Parent = void> struct thread_block_tile : thread_group {
  static_assert(n && n <= 32 && (n & (n - 1)) == 0, "a tile here has 1, 2, 4, 8, 16 or 32 threads");
  unsigned __tile, __tiles;
  _GENERIC static constexpr unsigned size() { return n; }
  _GENERIC static constexpr unsigned num_threads() { return n; }
  _GENERIC void sync() const { __syncwarp(__mask); }
  _GENERIC unsigned meta_group_rank() const { return __tile; }
  _GENERIC unsigned meta_group_size() const { return __tiles; }
  template <class T> _GENERIC T shfl(T x, int rank) const { return _BY_WORDS(__shfl_sync, rank, n); }
  template <class T> _GENERIC T shfl_up(T x, unsigned by) const { return _BY_WORDS(__shfl_up_sync, by, n); }
  template <class T> _GENERIC T shfl_down(T x, unsigned by) const { return _BY_WORDS(__shfl_down_sync, by, n); }
  template <class T> _GENERIC T shfl_xor(T x, unsigned bits) const { return _BY_WORDS(__shfl_xor_sync, bits, n); }
  _GENERIC int any(int holds) const { return __any_sync(__mask, holds); }
  _GENERIC int all(int holds) const { return __all_sync(__mask, holds); }
  _GENERIC unsigned ballot(int holds) const { return (__ballot_sync(__mask, holds) & __mask) >> __builtin_ctz(__mask); }
};
template <unsigned n> _GENERIC thread_block_tile<n> tiled_partition(const thread_group &parent) {
  return {tiled_partition(parent, n), parent.__rank / n, (parent.__size + n - 1) / n};
}
template <class Group> _GENERIC void sync(const Group &group) { group.sync(); }

// less and greater give the value that wins, not a truth.
#define _COMBINER(name, result) template <class T> struct name { _GENERIC T operator()(T a, T b) const { return result; } };
_COMBINER(plus, a + b) _COMBINER(less, b < a ? b : a) _COMBINER(greater, a < b ? b : a)
_COMBINER(bit_and, a & b) _COMBINER(bit_or, a | b) _COMBINER(bit_xor, a ^ b)

template <unsigned n, class T, class F> _GENERIC T reduce(const thread_block_tile<n> &tile, T x, F combine) {
  for (unsigned bit = n / 2; bit; bit /= 2) x = combine(x, tile.shfl_xor(x, bit));
  return x;
}
template <unsigned n, class T, class F = plus<T>> _GENERIC T inclusive_scan(const thread_block_tile<n> &tile, T x, F combine = {}) {
  for (unsigned by = 1; by < n; by *= 2) {
    T before = tile.shfl_up(x, by);
    if (tile.__rank >= by) x = combine(before, x);
  }
  return x;
}
template <unsigned n, class T, class F = plus<T>> _GENERIC T exclusive_scan(const thread_block_tile<n> &tile, T x, F combine = {}) {
  T before = tile.shfl_up(inclusive_scan(tile, x, combine), 1);
  return tile.__rank ? before : T{};
}
}
