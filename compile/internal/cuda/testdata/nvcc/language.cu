#include <array>
#include <algorithm>
#include <bit>
#include <cfloat>
#include <cinttypes>
#include <cmath>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <math_constants.h>
#include <utility>

static __device__ __noinline__ double sum_of(int count, ...) {
  va_list first, second;
  va_start(first, count);
  va_copy(second, first);
  double sum = va_arg(second, int);
  while (count--) {
    sum += va_arg(first, int);
    sum += va_arg(first, double);
    sum += va_arg(first, ll);
  }
  va_end(second);
  va_end(first);
  return sum;
}


__device__ __inline_hint__ int CUDART_CB twice(int x) { return 2 * x; }
