// These have names that sources often give to something of their own, and each paragraph is left out for one that does.
// So none may use another.

// The GPU has no approximation of these four, so they come from the maths library.
__attribute__((const)) float __asin(float) __asm__("__nv_asinf");
__HLSL_EACH(asin, __fractional<T>, __asin((float)x))

__attribute__((const)) float __acos(float) __asm__("__nv_acosf");
__HLSL_EACH(acos, __fractional<T>, __acos((float)x))

__attribute__((const)) float __atan(float) __asm__("__nv_atanf");
__HLSL_EACH(atan, __fractional<T>, __atan((float)x))

__attribute__((const)) float __atan2(float, float) __asm__("__nv_atan2f");
template <class T> __HLSL_INLINE T __angle(T y, T x) { return (T)__atan2((float)y, (float)x); }
template <class T, int N> __HLSL_INLINE vector<T, N> __angle(vector<T, N> y, vector<T, N> x) {
  for (int i = 0; i < N; i++) y[i] = __angle((T)y[i], (T)x[i]);
  return y;
}
__HLSL_TWO(atan2, __both_fractional, T, __angle(a, b))

// Two vectors multiply as a row and a column.
__HLSL_TWO(mul, __both_numbers, T, a * b)
template <class A, class B, int N, int M> __HLSL_INLINE __both_numbers<A, B> mul(vector<A, N> a, vector<B, M> b) {
  typedef vector<__both_numbers<A, B>, (N < M ? N : M)> T;
  return dot((T)a, (T)b);
}

template <class T, class U> __HLSL_INLINE __fractional<T> modf(T given, out U whole) {
  __fractional<T> x = (__fractional<T>)given;
  whole = (U)trunc(x);
  return x - trunc(x);
}

// A subnormal float is a normal double, whose fields then hold the answer. Zero, infinity and NaN stay as they are.
template <class T> __HLSL_INLINE uint64_t __as_double(T x) { return __builtin_bit_cast(uint64_t, (double)x); }
__HLSL_EACH(__exponent, int, x != (T)0 && x - x == (T)0 ? (int)(__as_double(x) >> 52 & 0x7ff) - 1022 : 0)
__HLSL_EACH(__mantissa, T, __builtin_bit_cast(double, __as_double(x) - ((uint64_t)(int64_t)__exponent(x) << 52)))
template <class T, class U> __HLSL_INLINE __fractional<T> frexp(T x, out U exponent) {
  exponent = (U)__exponent((__fractional<T>)x);
  return __mantissa((__fractional<T>)x);
}

template <class A, class B, class C, class T = __both_fractional<A, B> > __HLSL_INLINE T refract(A ray, B normal, C ratio) {
  typedef __element<T> E;
  E eta = (E)ratio, cosine = dot((T)ray, (T)normal), k = (E)1 - eta * eta * ((E)1 - cosine * cosine);
  return k < (E)0 ? (T)0 : eta * (T)ray - (eta * cosine + sqrt(k)) * (T)normal;
}

__HLSL_THREE(faceforward, __both_fractional, dot(b, c) < 0 ? a : -a)

template <class A, class B, class C, class T = __both_fractional<A, B> > __HLSL_INLINE vector<T, 4> lit(A light, B halfway, C power) {
  vector<T, 4> terms = (T)1;
  terms[1] = light < 0 ? (T)0 : (T)light;
  terms[2] = light < 0 || halfway < 0 ? (T)0 : pow((T)halfway, (T)power);
  return terms;
}

template <class T> __HLSL_INLINE T __distances(T a, T b) { a[0] = 1; a[1] *= b[1]; a[3] = b[3]; return a; }
__HLSL_TWO(dst, __both_numbers, T, __distances(a, b))

template <class A, class B> using __both_truths = __like<__both<A, B>, bool>;

__HLSL_TWO(and, __both_truths, T, __nonzero(a) & __nonzero(b))

__HLSL_TWO(or, __both_truths, T, __nonzero(a) | __nonzero(b))

__HLSL_EACH(isnormal, bool, __builtin_isnormal((__fractional<T>)x))

template <class A, class B, class C> __HLSL_INLINE float dot2add(A a, B b, C sum) {
  return dot((float2)(half2)a, (float2)(half2)b) + (float)sum;
}

template <class A, class B, class C> __HLSL_INLINE uint dot4add_u8packed(A a, B b, C start) {
  uint sum = (uint)start;
  for (int shift = 0; shift < 32; shift += 8) sum += ((uint)a >> shift & 255) * ((uint)b >> shift & 255);
  return sum;
}

template <class A, class B, class C> __HLSL_INLINE int dot4add_i8packed(A a, B b, C start) {
  uint sum = (uint)start;
  for (int shift = 0; shift < 32; shift += 8) sum += ((int)((uint)a << shift) >> 24) * ((int)((uint)b << shift) >> 24);
  return (int)sum;
}
