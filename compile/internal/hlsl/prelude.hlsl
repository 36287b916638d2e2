// HLSL's vector types and intrinsic functions. All are templates, so that only what a source uses is compiled.

#define __HLSL_INLINE __attribute__((always_inline, nodebug)) inline

// Nothing is reordered or fused here, so every value is precise already.
#define precise

namespace hlsl {

typedef unsigned int uint;
typedef unsigned int dword;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef half float16_t;
typedef float float32_t;
typedef double float64_t;

#define __HLSL_VECTORS(T) \
  typedef vector<T, 1> T##1; typedef vector<T, 2> T##2; typedef vector<T, 3> T##3; typedef vector<T, 4> T##4;
__HLSL_VECTORS(bool) __HLSL_VECTORS(int) __HLSL_VECTORS(uint) __HLSL_VECTORS(half) __HLSL_VECTORS(float) __HLSL_VECTORS(double)
__HLSL_VECTORS(int16_t) __HLSL_VECTORS(uint16_t) __HLSL_VECTORS(int32_t) __HLSL_VECTORS(uint32_t) __HLSL_VECTORS(int64_t)
__HLSL_VECTORS(uint64_t) __HLSL_VECTORS(float16_t) __HLSL_VECTORS(float32_t) __HLSL_VECTORS(float64_t)

template <class T> struct __shape { typedef T element; template <class U> using of = U; };
template <class T, int N> struct __shape<vector<T, N> > { typedef T element; template <class U> using of = vector<U, N>; };
template <class T> using __element = typename __shape<T>::element;
// __like is T with elements of type U.
template <class T, class U> using __like = typename __shape<T>::template of<U>;

template <class T> struct __floating { typedef float type; };
template <> struct __floating<half> { typedef half type; };
template <> struct __floating<double> { typedef double type; };
// __fractional is the type that a function of real numbers makes of T.
template <class T> using __fractional = __like<T, typename __floating<__element<T> >::type>;

// __both is the type that an operator converts its operands to.
template <class A, class B> struct __common { typedef __decltype((A)0 + (B)0) type; };
template <class A> struct __common<A, A> { typedef A type; };
template <class A, class B> using __both = typename __common<A, B>::type;

// These have no generic intrinsic that the NVPTX back end takes.
__attribute__((const)) float __lg2(float) __asm__("llvm.nvvm.lg2.approx.f");
__attribute__((const)) float __rsqrt(float) __asm__("llvm.nvvm.rsqrt.approx.f");

// Each defines a function of a scalar x, and of each element of a vector.
#define __HLSL_EACH(name, Result, value) \
  template <class T> __HLSL_INLINE Result name(T x) { return (Result)(value); } \
  template <class T, int N> __HLSL_INLINE vector<Result, N> name(vector<T, N> x) { \
    vector<Result, N> each = (Result)0; \
    for (int i = 0; i < N; i++) each[i] = name((T)x[i]); \
    return each; \
  }
#define __HLSL_REAL(name, value) \
  template <class T> __HLSL_INLINE __fractional<T> name(T given) { __fractional<T> x = (__fractional<T>)given; return value; }
// In HLSL clang's builtins take no double, so that goes to the intrinsic by its name.
#define __HLSL_EXACT(name, intrinsic) \
  __attribute__((const)) double __exact_##name(double) __asm__("llvm." #intrinsic ".f64"); \
  template <class T> __HLSL_INLINE T __exact_##name(T x) { return __builtin_elementwise_##intrinsic(x); } \
  __HLSL_EACH(name, __fractional<T>, __exact_##name((__fractional<T>)x))
// The GPU approximates in float alone.
#define __HLSL_APPROXIMATE(name, value) \
  template <class T> __HLSL_INLINE __fractional<T> name(T given) { __like<T, float> x = (__like<T, float>)given; return (__fractional<T>)(value); }
// These convert their operands a, b and c to one type T.
#define __HLSL_TWO(name, Type, Result, value) \
  template <class A, class B, class T = Type<A, B> > __HLSL_INLINE Result name(A x, B y) { T a = (T)x, b = (T)y; return (Result)(value); }
#define __HLSL_THREE(name, Type, value) \
  template <class A, class B, class C, class T = Type<A, __both<B, C> > > __HLSL_INLINE T name(A x, B y, C z) { \
    T a = (T)x, b = (T)y, c = (T)z; \
    return (T)(value); \
  }
// __both_numbers counts with bools as ints.
template <class T> struct __counting { typedef T type; };
template <> struct __counting<bool> { typedef int type; };
template <class A, class B> using __both_numbers = __like<__both<A, B>, typename __counting<__element<__both<A, B> > >::type>;
template <class A, class B> using __both_fractional = __fractional<__both<A, B> >;
#define __HLSL_BITS(T) (8 * (uint)sizeof(T))

template <class T> __HLSL_INLINE T __magnitude(T x) { return __builtin_elementwise_abs(x); }
template <class T> __HLSL_INLINE T abs(T x) {
  if constexpr (__is_unsigned(__element<T>)) return x; else return __magnitude(x);
}
__HLSL_TWO(min, __both, T, __builtin_elementwise_min(a, b))
__HLSL_TWO(max, __both, T, __builtin_elementwise_max(a, b))
__HLSL_THREE(clamp, __both, min(max(a, b), c))
template <class T> __HLSL_INLINE T __mad(T a, T b, T c) {
  if constexpr (__is_integral(__element<T>)) return a * b + c; else return __builtin_elementwise_fma(a, b, c);
}
__HLSL_THREE(mad, __both_numbers, __mad(a, b, c))
__HLSL_THREE(fma, __both_fractional, __builtin_elementwise_fma(a, b, c))
__HLSL_EACH(sign, int, (int)(x > (T)0) - (int)(x < (T)0))

__HLSL_EXACT(floor, floor)
__HLSL_EXACT(ceil, ceil)
__HLSL_EXACT(trunc, trunc)
__HLSL_EXACT(round, roundeven)
__HLSL_EXACT(sqrt, sqrt)
__HLSL_REAL(frac, x - floor(x))
__HLSL_REAL(rcp, (__fractional<T>)1 / x)
__HLSL_REAL(saturate, clamp(x, (__fractional<T>)0, (__fractional<T>)1))
__HLSL_REAL(degrees, x * (__fractional<T>)57.295779513082321L)
__HLSL_REAL(radians, x * (__fractional<T>)0.017453292519943295L)
__HLSL_THREE(lerp, __both_fractional, a + c * (b - a))
__HLSL_TWO(step, __both_fractional, T, b >= a)
template <class T> __HLSL_INLINE T __hermite(T t) { return t * t * ((T)3 - (T)2 * t); }
__HLSL_THREE(smoothstep, __both_fractional, __hermite(saturate((c - a) / (b - a))))
__HLSL_TWO(fmod, __both_fractional, T, __builtin_elementwise_copysign(frac(abs(a / b)) * b, a))

__HLSL_EACH(log2, __fractional<T>, __lg2((float)x))
__HLSL_EACH(rsqrt, __fractional<T>, __rsqrt((float)x))
__HLSL_APPROXIMATE(sin, __builtin_elementwise_sin(x))
__HLSL_APPROXIMATE(cos, __builtin_elementwise_cos(x))
__HLSL_APPROXIMATE(tan, sin(x) / cos(x))
__HLSL_APPROXIMATE(exp2, __builtin_elementwise_exp2(x))
__HLSL_APPROXIMATE(exp, exp2(x * 1.44269504f))
__HLSL_APPROXIMATE(log, log2(x) * 0.693147181f)
__HLSL_APPROXIMATE(log10, log2(x) * 0.301029996f)
__HLSL_APPROXIMATE(sinh, (exp(x) - exp(-x)) * 0.5f)
__HLSL_APPROXIMATE(cosh, (exp(x) + exp(-x)) * 0.5f)
__HLSL_APPROXIMATE(tanh, 1.0f - 2.0f / (exp(2.0f * x) + 1.0f))
__HLSL_TWO(pow, __both_fractional, T, exp2((__like<T, float>)b * log2((__like<T, float>)a)))
__HLSL_TWO(ldexp, __both_fractional, T, a * exp2(b))
template <class T, class U> __HLSL_INLINE void sincos(T x, out U sine, out U cosine) { sine = sin(x); cosine = cos(x); }

__HLSL_EACH(isnan, bool, x != x)
__HLSL_EACH(isinf, bool, abs((__fractional<T>)x) == __builtin_inff())
__HLSL_EACH(isfinite, bool, abs((__fractional<T>)x) < __builtin_inff())

template <class T> __HLSL_INLINE T __sum(T x) { return x; }
template <class T, int N> __HLSL_INLINE T __sum(vector<T, N> x) {
  T sum = x[0];
  for (int i = 1; i < N; i++) sum += x[i];
  return sum;
}
__HLSL_EACH(__nonzero, int, x != (T)0)
template <class T> __HLSL_INLINE bool any(T x) { return __sum(__nonzero(x)) != 0; }
template <class T> __HLSL_INLINE bool all(T x) { return __sum(1 - __nonzero(x)) == 0; }
template <class A, class B> __HLSL_INLINE __both<A, B> select(bool c, A a, B b) { return c ? (__both<A, B>)a : (__both<A, B>)b; }
template <class C, int N, class A, class B, class T = vector<__element<__both<A, B> >, N> > __HLSL_INLINE T select(vector<C, N> c, A a, B b) {
  T chosen = (T)b, others = (T)a;
  for (int i = 0; i < N; i++) if (c[i]) chosen[i] = others[i];
  return chosen;
}

__HLSL_TWO(dot, __both_numbers, __element<T>, __sum(a * b))
__HLSL_TWO(cross, __both_fractional, T, a.yzx * b.zxy - a.zxy * b.yzx)
template <class T> __HLSL_INLINE __fractional<T> length(T x) { return abs((__fractional<T>)x); }
template <class T, int N> __HLSL_INLINE __fractional<T> length(vector<T, N> x) { return sqrt(dot((vector<__fractional<T>, N>)x, x)); }
__HLSL_TWO(distance, __both_fractional, __element<T>, length(a - b))
__HLSL_REAL(normalize, x / length(x))
__HLSL_TWO(reflect, __both_fractional, T, a - (T)2 * dot(a, b) * b)

template <int Bytes> struct __unsigned_of { typedef uint type; };
template <> struct __unsigned_of<2> { typedef uint16_t type; };
template <> struct __unsigned_of<8> { typedef uint64_t type; };
template <class T> using __bits = typename __unsigned_of<sizeof(T)>::type;
__HLSL_EACH(countbits, uint, __builtin_popcountg((__bits<T>)x))
__HLSL_EACH(reversebits, T, __builtin_elementwise_bitreverse((__bits<T>)x))
// Both count from the lowest bit, and give all ones for none. The high bit of a negative number is its highest zero.
__HLSL_EACH(firstbitlow, uint, __builtin_ctzg((__bits<T>)x, -1))
__HLSL_EACH(firstbithigh, uint, __HLSL_BITS(T) - 1 - __builtin_clzg((__bits<T>)(x < (T)0 ? ~x : x), (int)__HLSL_BITS(T)))

__HLSL_EACH(asuint, uint, __builtin_bit_cast(uint, x))
__HLSL_EACH(asint, int, __builtin_bit_cast(int, x))
__HLSL_EACH(asfloat, float, __builtin_bit_cast(float, x))
__HLSL_EACH(asuint16, uint16_t, __builtin_bit_cast(uint16_t, x))
__HLSL_EACH(asint16, int16_t, __builtin_bit_cast(int16_t, x))
__HLSL_EACH(asfloat16, half, __builtin_bit_cast(half, x))
template <class T> __HLSL_INLINE double asdouble(T low, T high) { return __builtin_bit_cast(double, (uint64_t)(uint)high << 32 | (uint)low); }
template <class T, class U> __HLSL_INLINE void asuint(T x, out U low, out U high) {
  __like<T, uint64_t> bits = __builtin_bit_cast(__like<T, uint64_t>, (__like<T, double>)x);
  low = (U)bits;
  high = (U)(bits >> 32);
}
// Direct3D narrows floats toward zero.
__attribute__((const)) half __narrow(float) __asm__("llvm.hlsl.narrow");
__HLSL_EACH(f32tof16, uint, asuint16(__narrow((float)x)))
__HLSL_EACH(f16tof32, float, asfloat16((uint16_t)x))

} // namespace hlsl
