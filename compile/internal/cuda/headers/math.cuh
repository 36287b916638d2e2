// <math.h>: an instruction where the GPU has one, and otherwise a call into the maths library by libdevice's name.

//> M_{E,LOG2E,LOG10E,LN2,LN10,PI,PI_2,PI_4,1_PI,2_PI,2_SQRTPI,SQRT2,SQRT1_2} INFINITY NAN HUGE_VAL{,F} MAXFLOAT
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI 0.31830988618379067154
#define M_2_PI (2 * M_1_PI)
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)
#undef INFINITY
#undef NAN
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_inf()
#define HUGE_VALF __builtin_inff()
#define MAXFLOAT __FLT_MAX__

//> CUDART_{PI,PIO2,PIO4,2_OVER_PI,L2E,LN2,SQRT_TWO,SQRT_HALF,INF,NAN,MIN_DENORM}{,_F} CUDART_MAX_NORMAL_F
#define CUDART_PI M_PI
#define CUDART_PI_F float(M_PI)
#define CUDART_PIO2 M_PI_2
#define CUDART_PIO2_F float(M_PI_2)
#define CUDART_PIO4 M_PI_4
#define CUDART_PIO4_F float(M_PI_4)
#define CUDART_2_OVER_PI M_2_PI
#define CUDART_2_OVER_PI_F float(M_2_PI)
#define CUDART_L2E M_LOG2E
#define CUDART_L2E_F float(M_LOG2E)
#define CUDART_LN2 M_LN2
#define CUDART_LN2_F float(M_LN2)
#define CUDART_SQRT_TWO M_SQRT2
#define CUDART_SQRT_TWO_F float(M_SQRT2)
#define CUDART_SQRT_HALF M_SQRT1_2
#define CUDART_SQRT_HALF_F float(M_SQRT1_2)
#define CUDART_INF HUGE_VAL
#define CUDART_INF_F float(HUGE_VAL)
#define CUDART_MIN_DENORM __DBL_DENORM_MIN__
#define CUDART_MIN_DENORM_F __FLT_DENORM_MIN__
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_NAN __builtin_bit_cast(double, 0xfff8000000000000)
#define CUDART_NAN_F __builtin_bit_cast(float, 0x7fffffff)

//> _MATH1 _MATH2 _LIBRARY _LIBRARY1 _LIBRARY2
// Each function has C's two names, an overload for float, and one that takes other numbers as doubles.
#define _MATH1(name, ofFloat, ofDouble) \
  _FN auto name##f(float x) { return ofFloat; } \
  _FN auto name(float x) { return ofFloat; } \
  _FN auto name(double x) { return ofDouble; } \
  template <__integer T> _GENERIC auto name(T x) { return name(double(x)); }
#define _MATH2(name, ofFloats, ofDoubles) \
  _FN float name##f(float x, float y) { return ofFloats; } \
  _FN float name(float x, float y) { return ofFloats; } \
  _FN double name(double x, double y) { return ofDoubles; } \
  template <__number A, __number B> _GENERIC double name(A x, B y) { return name(double(x), double(y)); }
#define _LIBRARY extern "C" __attribute__((device))
#define _DECLARE1(name) _LIBRARY float __nv_##name##f(float); _LIBRARY double __nv_##name(double);
#define _DECLARE2(name) _LIBRARY float __nv_##name##f(float, float); _LIBRARY double __nv_##name(double, double);
#define _LIBRARY1(name) _DECLARE1(name) _MATH1(name, __nv_##name##f(x), __nv_##name(x))
#define _LIBRARY2(name) _DECLARE2(name) _MATH2(name, __nv_##name##f(x, y), __nv_##name(x, y))

//> _EXACT{1,2}
#define _EXACT1(name) _MATH1(name, __builtin_##name##f(x), __builtin_##name(x))
#define _EXACT2(name) _MATH2(name, __builtin_##name##f(x, y), __builtin_##name(x, y))

//> {sqrt,rsqrt}{,f}
_EXACT1(sqrt) _MATH1(rsqrt, _F32(rsqrt_approx)(x), __nvvm_rsqrt_approx_d(x))

//> {fabs,fmin,fmax,copysign}{,f}
_EXACT1(fabs) _EXACT2(fmin) _EXACT2(fmax) _EXACT2(copysign)

//> {floor,ceil,trunc,rint,nearbyint,round}{,f} {l,ll}{rint,round}{,f}
_EXACT1(floor) _EXACT1(ceil) _EXACT1(trunc) _EXACT1(rint) _EXACT1(nearbyint) _EXACT1(round)
_MATH1(llrint, __nvvm_f2ll_rn(x), __nvvm_d2ll_rn(x))
_MATH1(llround, __nvvm_f2ll_rz(round(x)), __nvvm_d2ll_rz(round(x)))
_MATH1(lrint, long(llrint(x)), long(llrint(x)))
_MATH1(lround, long(llround(x)), long(llround(x)))

//> {fdim,fma}{,f} fdividef
_MATH2(fdim, x <= y ? 0 : x - y, x <= y ? 0 : x - y)
_FN float fdividef(float x, float y) { return x / y; }
_FN float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
_FN float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
_FN double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
template <__number A, __number B, __number C> _GENERIC double fma(A x, B y, C z) { return __builtin_fma(x, y, z); }

//> is{nan,inf,finite,normal} signbit __is{nan,inf}f nan nanf
#define _CLASSIFY(name) template <__number T> _GENERIC bool name(T x) { return __builtin_##name(x * 1.0f); }
_CLASSIFY(isnan) _CLASSIFY(isinf) _CLASSIFY(isfinite) _CLASSIFY(isnormal)
_FN bool signbit(float x) { return _AS(int, x) < 0; }
_FN bool signbit(double x) { return _AS(long long, x) < 0; }
template <__integer T> _GENERIC bool signbit(T x) { return x < 0; }
_FN int __isnanf(float x) { return isnan(x); }
_FN int __isinff(float x) { return isinf(x); }
_FN float nanf(const char *) { return __builtin_nanf(""); }
_FN double nan(const char *) { return __builtin_nan(""); }

//> {sin,cos,tan,sincos,tanh,exp,exp2,exp10,log,log2,log10,pow}{,f}
#ifdef __USE_FAST_MATH__
#define _FAST_OR(fast, precise) fast
#else
#define _FAST_OR(fast, precise) precise
#endif
#define _HAS_FAST(name, fast) _DECLARE1(name) _MATH1(name, _FAST_OR(fast, __nv_##name##f)(x), __nv_##name(x))
_HAS_FAST(sin, __sinf) _HAS_FAST(cos, __cosf) _HAS_FAST(tan, __tanf)
_HAS_FAST(exp, __expf) _HAS_FAST(exp2, _F32(ex2_approx)) _HAS_FAST(exp10, __exp10f)
_HAS_FAST(log, __logf) _HAS_FAST(log2, __log2f) _HAS_FAST(log10, __log10f)
#if __CUDA_ARCH__ >= 750
_HAS_FAST(tanh, __tanhf)
#else
_LIBRARY1(tanh)
#endif
_DECLARE2(pow) _MATH2(pow, _FAST_OR(__powf, __nv_powf)(x, y), __nv_pow(x, y))
_FN void sincosf(float x, float *sine, float *cosine) { *sine = sin(x), *cosine = cos(x); }
_FN void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
_FN void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }

//> {asin,acos,atan,atan2,sinh,cosh,asinh,acosh,atanh,sinpi,cospi,sincospi}{,f}
_LIBRARY1(asin) _LIBRARY1(acos) _LIBRARY1(atan) _LIBRARY2(atan2) _LIBRARY1(sinpi) _LIBRARY1(cospi)
_LIBRARY1(sinh) _LIBRARY1(cosh) _LIBRARY1(asinh) _LIBRARY1(acosh) _LIBRARY1(atanh)
_FN void sincospif(float x, float *sine, float *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
_FN void sincospi(double x, double *sine, double *cosine) { *sine = sinpi(x), *cosine = cospi(x); }

//> __flushed
// With fast maths the exact functions take and give no subnormal float, where libclc's would.
template <class T> _GENERIC T __flushed(T x) { return x; }
#ifdef __USE_FAST_MATH__
_GENERIC float __flushed(float x) { return __nvvm_mul_rn_ftz_f(x, 1); }
#endif

//> {logb,fmod,remainder,nextafter}{,f}
#define _FLUSHING2(name) _DECLARE2(name) _MATH2(name, __flushed(__nv_##name##f(__flushed(x), __flushed(y))), __nv_##name(x, y))
_FLUSHING2(fmod) _FLUSHING2(remainder)
#ifdef __USE_FAST_MATH__
#define _NEXT(x, y) \
  (x == 0 && __builtin_islessgreater(y, 0) ? __builtin_copysignf(__FLT_MIN__, y) : __nv_nextafterf(__flushed(x), __flushed(y)))
#else
#define _NEXT __nv_nextafterf
#endif
_DECLARE2(nextafter) _MATH2(nextafter, __flushed(_NEXT(x, y)), __nv_nextafter(x, y))
_DECLARE1(logb) _MATH1(logb, __nv_logbf(__flushed(x)), __nv_logb(x))

//> {expm1,log1p,cbrt,rcbrt,hypot,rhypot}{,f}
_LIBRARY1(expm1) _LIBRARY1(log1p) _LIBRARY1(cbrt) _LIBRARY1(rcbrt) _LIBRARY2(hypot)
// CUDA gives this one no overload for float.
_DECLARE2(rhypot)
_FN float rhypotf(float x, float y) { return __nv_rhypotf(x, y); }
_FN double rhypot(double x, double y) { return __nv_rhypot(x, y); }

//> {erf,erfc,erfinv,erfcinv,erfcx,normcdf,normcdfinv,lgamma,tgamma}{,f}
_LIBRARY1(erf) _LIBRARY1(erfc) _LIBRARY1(erfinv) _LIBRARY1(erfcinv) _LIBRARY1(erfcx)
_LIBRARY1(normcdf) _LIBRARY1(normcdfinv) _LIBRARY1(lgamma) _LIBRARY1(tgamma)

//> {ldexp,scalbn,frexp,modf,ilogb,remquo,norm3d,rnorm3d,norm4d,rnorm4d}{,f}
#define _MIXED(R, name, f, parameters, arguments) \
  _LIBRARY R __nv_##name##f parameters; \
  _FN R name##f parameters { return x = __flushed(x), __flushed(__nv_##name##f arguments); }
#define _OF_TYPE(T, f) \
  _MIXED(T, ldexp, f, (T x, int n), (x, n)) _MIXED(T, scalbn, f, (T x, int n), (x, n)) _MIXED(int, ilogb, f, (T x), (x)) \
  _MIXED(T, frexp, f, (T x, int *n), (x, n)) _MIXED(T, modf, f, (T x, T *whole), (x, whole)) \
  _MIXED(T, remquo, f, (T x, T y, int *n), (x, __flushed(y), n)) \
  _MIXED(T, norm3d, f, (T x, T y, T z), (x, y, z)) _MIXED(T, norm4d, f, (T x, T y, T z, T w), (x, y, z, w)) \
  _MIXED(T, rnorm3d, f, (T x, T y, T z), (x, y, z)) _MIXED(T, rnorm4d, f, (T x, T y, T z, T w), (x, y, z, w))
_OF_TYPE(float, f) _OF_TYPE(double, )
_FN float ldexp(float x, int n) { return ldexpf(x, n); }
template <__integer T> _GENERIC double ldexp(T x, int n) { return ldexp(double(x), n); }
_FN float scalbn(float x, int n) { return scalbnf(x, n); }
_FN int ilogb(float x) { return ilogbf(x); }
_FN float frexp(float x, int *n) { return frexpf(x, n); }
_FN float modf(float x, float *whole) { return modff(x, whole); }
_FN float remquo(float x, float y, int *n) { return remquof(x, y, n); }
