// libdevice's names on top of libclc and the GPU's own instructions. Only the functions that a source calls are emitted.
typedef float f32;
typedef double f64;
typedef int s32;
typedef unsigned u32;
typedef long long s64;
typedef unsigned long long u64;

// Overloading gives a declaration the symbol that it has in OpenCL.
#define CLC __attribute__((overloadable))
#define NV(type, name, parameters, value) static type __nv_##name parameters { return value; }
#define PAIR(name, parameters, value) NV(f32, name##f, parameters(f32), value) NV(f64, name, parameters(f64), value)
#define BITS(To, value) (((union { __typeof__(value) from; To to; }){value}).to)
#define X(T) (T x)
#define XY(T) (T x, T y)
#define XYZ(T) (T x, T y, T z)
#define XYZW(T) (T x, T y, T z, T w)
#define XN(T) (T x, s32 n)
#define X_OUT(T) (T x, T *out)
#define X_COUNT(T) (T x, s32 *out)
#define XY_COUNT(T) (T x, T y, s32 *out)
#define DECLARE(name, parameters) CLC f32 name parameters(f32); CLC f64 name parameters(f64);
#define FROM_CLC(name, parameters, ...) DECLARE(name, parameters) PAIR(name, parameters, name(__VA_ARGS__))
#define UNARY(name) FROM_CLC(name, X, x)
// WIDE is for a float function that libclc gives less accurately than CUDA promises, or with subnormals flushed.
#define WIDE(name) FROM_CLC(name, X, (f64)x)
// ODD keeps the sign of a zero, which libclc loses.
#define ODD(name) DECLARE(name, X) PAIR(name, X, x == 0 ? x : name(x))
#define BINARY(name) FROM_CLC(name, XY, x, y)

ODD(sin) UNARY(cos) ODD(tan) ODD(asin) UNARY(acos) ODD(atan) BINARY(atan2)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
WIDE(exp10) ODD(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb)
UNARY(cbrt) ODD(erf) WIDE(erfc) BINARY(hypot)
UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(rint) UNARY(round) UNARY(fabs) BINARY(copysign) BINARY(fmin) BINARY(fmax)
BINARY(fdim) BINARY(nextafter)
FROM_CLC(fma, XYZ, x, y, z)
// libclc scales a NaN like a number, and lets the exponent wrap around.
DECLARE(ldexp, XN) PAIR(ldexp, XN, __builtin_isfinite(x) ? ldexp((f64)x, n < -4000 ? -4000 : n > 4000 ? 4000 : n) : x + x)
FROM_CLC(frexp, X_COUNT, (f64)x, out)
FROM_CLC(modf, X_OUT, x, out)
CLC s32 ilogb(f32);
CLC s32 ilogb(f64);
DECLARE(sinpi, X) DECLARE(cospi, X) DECLARE(pow, XY) DECLARE(exp, X) DECLARE(exp2, X) DECLARE(tgamma, X)

// libclc's remainders overflow on the way for the largest doubles. This is long division of the significands, 11 bits at a time.
// The quotient is rounded towards zero or to nearest, and CUDA keeps three bits of it.
static f64 divide_exactly(f64 x, f64 y, _Bool to_nearest, s32 *quotient) {
  f64 rest = fabs(x), divisor = fabs(y);
  u32 low_bits = *quotient = 0;
  if (!__builtin_isfinite(x) || !(divisor > 0)) return x != x || y != y ? x + y : -__builtin_nan("");
  if (rest >= divisor) {
    u64 a = BITS(u64, rest), b = BITS(u64, divisor), scale_a = (a >> 52 ?: 1) - 1, scale_b = (b >> 52 ?: 1) - 1;
    a -= scale_a << 52, b -= scale_b << 52;
    low_bits = a / b, a %= b;
#pragma nounroll
    for (s32 left = scale_a - scale_b; left > 0; left -= 11) {
      s32 shift = left < 11 ? left : 11;
      a <<= shift, low_bits = (low_bits << shift) + a / b, a %= b;
    }
    rest = a * BITS(f64, scale_b < 52 ? 1ull << scale_b : (scale_b - 51) << 52);
  }
  if (to_nearest && (rest > divisor - rest || (rest == divisor - rest && low_bits % 2))) rest -= divisor, low_bits++;
  *quotient = (x < 0) == (y < 0) ? low_bits % 8 : -(low_bits % 8);
  return __builtin_signbit(x) ? -rest : rest;
}
NV(f64, fmod, XY(f64), divide_exactly(x, y, 0, &(s32){0}))
NV(f64, remainder, XY(f64), divide_exactly(x, y, 1, &(s32){0}))
NV(f64, remquo, XY_COUNT(f64), divide_exactly(x, y, 1, out))
DECLARE(fmod, XY) DECLARE(remainder, XY) DECLARE(remquo, XY_COUNT)
NV(f32, fmodf, XY(f32), fmod((f64)x, (f64)y))
NV(f32, remainderf, XY(f32), remainder((f64)x, (f64)y))
NV(f32, remquof, XY_COUNT(f32), ({ f64 rest = remquo((f64)x, (f64)y, out); *out %= 8; rest; }))

// The zeros have the signs that IEEE 754 gives them.
PAIR(sinpi, X, x == trunc(x) ? x * 0 : sinpi((f64)x))
PAIR(cospi, X, cospi((f64)x) + 0.0)

// libclc's pow in double goes astray far beyond the range of its result.
NV(f32, powf, XY(f32), pow(x, y))
static f64 __nv_pow(f64 x, f64 y) {
  f64 result = pow(x, fabs(y) > 0x1p64 ? copysign(0x1p64, y) : y), exponent = y * log2(fabs(x));
  return result == result && fabs(exponent) > 1100 ? copysign(exponent > 0 ? __builtin_inf() : 0, result) : result;
}

// libclc flushes a subnormal float result, so these scale a normal one.
NV(f32, expf, (f32 x), exp(x < -87 ? x + 32 : x) * (x < -87 ? 1.26641655e-14f : 1))
NV(f32, exp2f, (f32 x), exp2(x < -126 ? x + 32 : x) * (x < -126 ? 0x1p-32f : 1))
NV(f64, exp, (f64 x), exp(x))
NV(f64, exp2, (f64 x), exp2(x))

// libclc's tgamma is exp(lgamma), which is accurate only near 1. The recurrence leads there, with a product in two
// doubles that starts from 2^-128 so that it stays finite.
static f64 gamma_function(f64 x) {
  if (fabs(x) < 0x1p-60) return 1 / x;
  if (x != x || (x < 0 && x == floor(x))) return __builtin_nan("");
  if (x > 172) return __builtin_inf();
  if (x < -184) return copysign(0.0, sinpi(x));
  f64 high = 0x1p-128, low = 0, y = x;
#pragma nounroll
  while (y < 0.5 || y > 2) {
    f64 factor = y > 2 ? --y : y++, product = high * factor;
    low = fma(low, factor, fma(high, factor, -product)), high = product;
  }
  return x < 0.5 ? tgamma(y) / (high + low) * 0x1p-128 : tgamma(y) * (high + low) * 0x1p128;
}
PAIR(tgamma, X, gamma_function(x))
DECLARE(lgamma, X)
// libclc squares a negative argument, which near zero underflows.
PAIR(lgamma, X, __builtin_isinf(x) ? fabs(x) : fabs(x) < 0x1p-60 ? -log(fabs((f64)x)) : lgamma((f64)x))

NV(f32, sqrtf, (f32 x), __nvvm_sqrt_rn_f(x))
NV(f64, sqrt, (f64 x), __nvvm_sqrt_rn_d(x))
NV(f32, rsqrtf, (f32 x), __nvvm_rsqrt_approx_f(x))
NV(f64, rsqrt, (f64 x), 1 / __nv_sqrt(x))
NV(f32, frsqrt_rn, (f32 x), __nv_rsqrt(x))
NV(f32, scalbnf, XN(f32), __nv_ldexpf(x, n))
NV(f64, scalbn, XN(f64), __nv_ldexp(x, n))
PAIR(nearbyint, X, rint(x))
PAIR(powi, XN, __nv_pow(x, n))
PAIR(rcbrt, X, 1 / cbrt((f64)x))

// A norm of doubles may overflow on the way, which hides a NaN, or where its reciprocal is still a number. Then it is scaled.
#define NORM2(scale) hypot(scale * x, scale * y)
#define NORM3(scale) hypot(NORM2(scale), scale * z)
#define NORM4(scale) hypot(NORM2(scale), hypot(scale * z, scale * w))
#define OF_NORM(name, parameters, norm, op) \
  NV(f32, name##f, parameters(f32), 1 op norm(1.0)) \
  NV(f64, name, parameters(f64), ({ f64 whole = norm(1.0); __builtin_isinf(whole) ? 1 op 4.0 op norm(0.25) : 1 op whole; }))
OF_NORM(norm3d, XYZ, NORM3, *) OF_NORM(norm4d, XYZW, NORM4, *)
OF_NORM(rhypot, XY, NORM2, /) OF_NORM(rnorm3d, XYZ, NORM3, /) OF_NORM(rnorm4d, XYZW, NORM4, /)

NV(f32, nanf, (const char *tag), __builtin_nanf("0x3fffff"))
NV(f64, nan, (const char *tag), -__builtin_nan(""))

#define SINCOS(T, name, sine, cosine) static void __nv_##name(T x, T *s, T *c) { *s = __nv_##sine(x), *c = __nv_##cosine(x); }
SINCOS(f32, sincosf, sinf, cosf) SINCOS(f64, sincos, sin, cos)
SINCOS(f32, sincospif, sinpif, cospif) SINCOS(f64, sincospi, sinpi, cospi)

#define SQRT_2 0x1.6a09e667f3bcdp0
#define SQRT_2_REST -0x1.bdd3413b26456p-54
#define ERF_SLOPE 0x1.20dd750429b6dp0 // 2 / sqrt(pi)

// In the tail erfc magnifies the rounding of its argument, which the second term takes back.
static f64 normal_distribution(f64 x) {
  f64 t = x * (-SQRT_2 / 2), rest = fma(x, -SQRT_2 / 2, -t) - x * (SQRT_2_REST / 2), p = erfc(t) / 2;
  return t > 1 && t < 28 ? fma(-ERF_SLOPE / 2 * exp(-t * t), rest, p) : p;
}
PAIR(normcdf, X, normal_distribution(x))

// Far out erfc(x) is subnormal, and so inexact. There it is this series in u = 1 / 2x^2, times exp(-x^2) / (x sqrt(pi)).
static f64 tail_series(f64 u) { return 1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u))); }

// The x >= 0 with erf(x) = p and erfc(x) = q, by Newton's method on the smaller, which is the exact one.
static f64 inverse_error(f64 p, f64 q) {
  if (!(q > 0)) return q == 0 ? __builtin_inf() : __builtin_nan("");
  f64 x = p < 0.5 ? p / ERF_SLOPE : __nv_sqrt(-log(q) - log(1 - log(q)) * 0.7);
#pragma nounroll
  for (s32 i = 0; i < 6; i++) {
    f64 slope = ERF_SLOPE * exp(-x * x), tail = erfc(x);
    if (p < 0.5) x -= (erf(x) - p) / slope;
    else if (q < 0x1p-1000) x = __nv_sqrt(log(tail_series(0.5 / (x * x)) * ERF_SLOPE / (2 * x)) - log(q));
    else if (tail > 0) x += log1p((tail - q) / q) * (tail / slope);
  }
  return x;
}
PAIR(erfinv, X, copysign(inverse_error(fabs(x), 1.0 - fabs(x)), (f64)x))
PAIR(erfcinv, X, copysign(inverse_error(fabs(1.0 - x), x > 1 ? 2.0 - x : x), 1.0 - x))
PAIR(normcdfinv, X, 0 - SQRT_2 * __nv_erfcinv(2.0 * x))

// CUDA gives INT_MIN for zero and for NaN.
NV(s32, ilogbf, (f32 x), x == 0 || x != x ? -__INT_MAX__ - 1 : ilogb(x))
NV(s32, ilogb, (f64 x), x == 0 || x != x ? -__INT_MAX__ - 1 : ilogb(x))
NV(s64, llrintf, (f32 x), __nvvm_f2ll_rn(x))
NV(s64, llrint, (f64 x), __nvvm_d2ll_rn(x))
NV(s64, llroundf, (f32 x), __nvvm_f2ll_rz(round(x)))
NV(s64, llround, (f64 x), __nvvm_d2ll_rz(round(x)))
#define TEST(single, double, builtin) NV(s32, single, (f32 x), !!builtin(x)) NV(s32, double, (f64 x), !!builtin(x))
TEST(isnanf, isnand, __builtin_isnan) TEST(isinff, isinfd, __builtin_isinf)
TEST(finitef, isfinited, __builtin_isfinite) TEST(signbitf, signbitd, __builtin_signbit)

NV(f32, fast_sinf, (f32 x), __nvvm_sin_approx_f(x))
NV(f32, fast_cosf, (f32 x), __nvvm_cos_approx_f(x))
NV(f32, fast_fdividef, XY(f32), __nvvm_div_approx_f(x, y))
NV(f32, fast_tanf, (f32 x), __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x)))
NV(f32, fast_log2f, (f32 x), __nvvm_lg2_approx_f(x))
NV(f32, fast_logf, (f32 x), __nv_fast_log2f(x) * 0x1.62e43p-1f)
NV(f32, fast_log10f, (f32 x), __nv_fast_log2f(x) * 0x1.344136p-2f)
NV(f32, fast_expf, (f32 x), __nvvm_ex2_approx_f(x * 0x1.715476p0f))
NV(f32, fast_exp10f, (f32 x), __nvvm_ex2_approx_f(x * 0x1.a934fp1f))
NV(f32, fast_powf, XY(f32), __nvvm_ex2_approx_f(y * __nv_fast_log2f(x)))
SINCOS(f32, fast_sincosf, fast_sinf, fast_cosf)
static f32 __nv_fast_tanhf(f32 x) {
  __asm__("tanh.approx.f32 %0, %1;" : "=f"(x) : "f"(x));
  return x;
}
NV(f32, saturatef, (f32 x), __nvvm_saturate_f(x))
NV(f64, rcp64h, (f64 x), __nvvm_rcp_approx_ftz_d(x))

// CUDA rounds down and up, where PTX rounds to minus and to plus.
#define ARITHMETIC(T, t, nv, ptx)                                 \
  NV(T, t##add_##nv, XY(T), __nvvm_add_##ptx##_##t(x, y))         \
  NV(T, t##sub_##nv, XY(T), __nvvm_add_##ptx##_##t(x, -y))        \
  NV(T, t##mul_##nv, XY(T), __nvvm_mul_##ptx##_##t(x, y))         \
  NV(T, t##div_##nv, XY(T), __nvvm_div_##ptx##_##t(x, y))         \
  NV(T, t##rcp_##nv, X(T), __nvvm_rcp_##ptx##_##t(x))             \
  NV(T, t##sqrt_##nv, X(T), __nvvm_sqrt_##ptx##_##t(x))
#define CONVERSIONS(T, name, t, nv, ptx)                          \
  NV(s32, name##2int_##nv, X(T), __nvvm_##t##2i_##ptx(x))         \
  NV(u32, name##2uint_##nv, X(T), __nvvm_##t##2ui_##ptx(x))       \
  NV(s64, name##2ll_##nv, X(T), __nvvm_##t##2ll_##ptx(x))         \
  NV(u64, name##2ull_##nv, X(T), __nvvm_##t##2ull_##ptx(x))       \
  NV(T, int2##name##_##nv, X(s32), __nvvm_i2##t##_##ptx(x))       \
  NV(T, uint2##name##_##nv, X(u32), __nvvm_ui2##t##_##ptx(x))     \
  NV(T, ll2##name##_##nv, X(s64), __nvvm_ll2##t##_##ptx(x))       \
  NV(T, ull2##name##_##nv, X(u64), __nvvm_ull2##t##_##ptx(x))
#define ROUNDED(nv, ptx)                                          \
  ARITHMETIC(f32, f, nv, ptx) ARITHMETIC(f64, d, nv, ptx)         \
  CONVERSIONS(f32, float, f, nv, ptx)                             \
  CONVERSIONS(f64, double, d, nv, ptx)                            \
  NV(f32, fmaf_##nv, XYZ(f32), __nvvm_fma_##ptx##_f(x, y, z))     \
  NV(f32, fmaf_ieee_##nv, XYZ(f32), __nvvm_fma_##ptx##_f(x, y, z)) \
  NV(f64, fma_##nv, XYZ(f64), __nvvm_fma_##ptx##_d(x, y, z))      \
  NV(f32, double2float_##nv, X(f64), __nvvm_d2f_##ptx(x))
ROUNDED(rn, rn) ROUNDED(rz, rz) ROUNDED(rd, rm) ROUNDED(ru, rp)

NV(f32, int_as_float, X(s32), BITS(f32, x))
NV(f32, uint_as_float, X(u32), BITS(f32, x))
NV(s32, float_as_int, X(f32), BITS(s32, x))
NV(u32, float_as_uint, X(f32), BITS(u32, x))
NV(f64, longlong_as_double, X(s64), BITS(f64, x))
NV(s64, double_as_longlong, X(f64), BITS(s64, x))
NV(f64, hiloint2double, XY(s32), __nvvm_lohi_i2d(y, x))
NV(s32, double2loint, X(f64), __nvvm_d2i_lo(x))
NV(s32, double2hiint, X(f64), __nvvm_d2i_hi(x))
NV(unsigned short, float2half_rn, X(f32), BITS(unsigned short, (_Float16)x))
NV(f32, half2float, X(unsigned short), BITS(_Float16, x))

#define EXTREMES(T, prefix) NV(T, prefix##min, XY(T), x < y ? x : y) NV(T, prefix##max, XY(T), x > y ? x : y)
EXTREMES(s32, ) EXTREMES(u32, u) EXTREMES(s64, ll) EXTREMES(u64, ull)
NV(s32, abs, X(s32), x < 0 ? -(u32)x : x)
NV(s64, llabs, X(s64), x < 0 ? -(u64)x : x)
NV(s32, clz, X(u32), __builtin_clzg(x, 32))
NV(s32, clzll, X(u64), __builtin_clzg(x, 64))
NV(s32, ffs, X(s32), __builtin_ffs(x))
NV(s32, ffsll, X(s64), __builtin_ffsll(x))
NV(s32, popc, X(u32), __builtin_popcount(x))
NV(s32, popcll, X(u64), __builtin_popcountll(x))
NV(u32, brev, X(u32), __builtin_bitreverse32(x))
NV(u64, brevll, X(u64), __builtin_bitreverse64(x))
NV(u32, byte_perm, XYZ(u32), __nvvm_prmt(x, y, z & 0x7777))
NV(s32, mulhi, XY(s32), __nvvm_mulhi_i(x, y))
NV(u32, umulhi, XY(u32), __nvvm_mulhi_ui(x, y))
NV(s64, mul64hi, XY(s64), __nvvm_mulhi_ll(x, y))
NV(u64, umul64hi, XY(u64), __nvvm_mulhi_ull(x, y))
NV(s32, mul24, XY(s32), __nvvm_mul24_i(x, y))
NV(u32, umul24, XY(u32), __nvvm_mul24_ui(x, y))
NV(s32, sad, XYZ(s32), __nvvm_sad_i(x, y, z))
NV(u32, usad, XYZ(u32), __nvvm_sad_ui(x, y, z))
NV(s32, hadd, XY(s32), ((s64)x + y) >> 1)
NV(s32, rhadd, XY(s32), ((s64)x + y + 1) >> 1)
NV(u32, uhadd, XY(u32), ((u64)x + y) >> 1)
NV(u32, urhadd, XY(u32), ((u64)x + y + 1) >> 1)
