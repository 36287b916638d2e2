// Float intrinsics: casts, chosen roundings and the GPU's approximations.

//> __{float_as_int,float_as_uint,int_as_float,uint_as_float,double_as_longlong,longlong_as_double} __double2{hi,lo}int __hiloint2double
_FN int __float_as_int(float x) { return _AS(int, x); }
_FN unsigned __float_as_uint(float x) { return _AS(unsigned, x); }
_FN float __int_as_float(int x) { return _AS(float, x); }
_FN float __uint_as_float(unsigned x) { return _AS(float, x); }
_FN long long __double_as_longlong(double x) { return _AS(long long, x); }
_FN double __longlong_as_double(long long x) { return _AS(double, x); }
_FN int __double2hiint(double x) { return __nvvm_d2i_hi(x); }
_FN int __double2loint(double x) { return __nvvm_d2i_lo(x); }
_FN double __hiloint2double(int high, int low) { return __nvvm_lohi_i2d(low, high); }

//> _EACH_ROUNDING
// CUDA's name for each rounding, then PTX's.
#define _EACH_ROUNDING(define) define(rn, rn) define(rz, rz) define(ru, rp) define(rd, rm)

//> __{f,d}{add,sub,mul,div,rcp,sqrt}_r{n,z,u,d} __fma{,f,f_ieee}_r{n,z,u,d}
#define _ROUNDED(cuda, ptx) \
  _FN float __fadd_##cuda(float a, float b) { return _F32(add_##ptx)(a, b); } \
  _FN float __fsub_##cuda(float a, float b) { return _F32(add_##ptx)(a, -b); } \
  _FN float __fmul_##cuda(float a, float b) { return _F32(mul_##ptx)(a, b); } \
  _FN float __fdiv_##cuda(float a, float b) { return _F32(div_##ptx)(a, b); } \
  _FN float __frcp_##cuda(float a) { return _F32(rcp_##ptx)(a); } \
  _FN float __fsqrt_##cuda(float a) { return _F32(sqrt_##ptx)(a); } \
  _FN float __fmaf_##cuda(float a, float b, float c) { return _F32(fma_##ptx)(a, b, c); } \
  _FN float __fmaf_ieee_##cuda(float a, float b, float c) { return __nvvm_fma_##ptx##_f(a, b, c); } \
  _FN double __dadd_##cuda(double a, double b) { return __nvvm_add_##ptx##_d(a, b); } \
  _FN double __dsub_##cuda(double a, double b) { return __nvvm_add_##ptx##_d(a, -b); } \
  _FN double __dmul_##cuda(double a, double b) { return __nvvm_mul_##ptx##_d(a, b); } \
  _FN double __ddiv_##cuda(double a, double b) { return __nvvm_div_##ptx##_d(a, b); } \
  _FN double __drcp_##cuda(double a) { return __nvvm_rcp_##ptx##_d(a); } \
  _FN double __dsqrt_##cuda(double a) { return __nvvm_sqrt_##ptx##_d(a); } \
  _FN double __fma_##cuda(double a, double b, double c) { return __nvvm_fma_##ptx##_d(a, b, c); }
_EACH_ROUNDING(_ROUNDED)

//> __{float,double}2{int,uint,ll,ull}_r{n,z,u,d} __{int,uint,ll,ull}2{float,double}_r{n,z,u,d} __double2float_r{n,z,u,d}
#ifdef __USE_FAST_MATH__
#define _FLUSHING(name) name##_ftz
#else
#define _FLUSHING(name) name
#endif
#define _CONVERT_INTEGER(cuda, ptx, name, letters, T) \
  _FN T __float2##name##_##cuda(float x) { return _FLUSHING(__nvvm_f2##letters##_##ptx)(x); } \
  _FN T __double2##name##_##cuda(double x) { return __nvvm_d2##letters##_##ptx(x); } \
  _FN float __##name##2float_##cuda(T x) { return __nvvm_##letters##2f_##ptx(x); } \
  _FN double __##name##2double_##cuda(T x) { return __nvvm_##letters##2d_##ptx(x); }
#define _CONVERSIONS(cuda, ptx) \
  _CONVERT_INTEGER(cuda, ptx, int, i, int) _CONVERT_INTEGER(cuda, ptx, uint, ui, unsigned) \
  _CONVERT_INTEGER(cuda, ptx, ll, ll, long long) _CONVERT_INTEGER(cuda, ptx, ull, ull, unsigned long long) \
  _FN float __double2float_##cuda(double x) { return _FLUSHING(__nvvm_d2f_##ptx)(x); }
_EACH_ROUNDING(_CONVERSIONS)

//> __{sin,cos,tan,sincos,tanh,exp,exp10,log,log2,log10,pow,saturate,fdivide}f
_FN float __saturatef(float x) { return _F32(saturate)(x); }
_FN float __fdividef(float a, float b) { return _F32(div_approx)(a, b); }
_FN float __sinf(float x) { return _F32(sin_approx)(x); }
_FN float __cosf(float x) { return _F32(cos_approx)(x); }
_FN float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
_FN void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
_FN float __expf(float x) { return _F32(ex2_approx)(x * 1.44269504088896341f); }
_FN float __exp10f(float x) { return _F32(ex2_approx)(x * 3.32192809488736235f); }
_FN float __log2f(float x) { return _F32(lg2_approx)(x); }
_FN float __logf(float x) { return __log2f(x) * 0.693147180559945309f; }
_FN float __log10f(float x) { return __log2f(x) * 0.301029995663981195f; }
_FN float __powf(float x, float y) { return _F32(ex2_approx)(y * __log2f(x)); }
_FN float __tanhf(float x) {
  asm("tanh.approx.f32 %0, %1;" : "=f"(x) : "f"(x));
  return x;
}

//> __frsqrt_rn
// The double is so near the true value that rounding it again gives the nearest float.
_FN float __frsqrt_rn(float x) { return x >= 0 ? __nvvm_rcp_rn_d(__nvvm_sqrt_rn_d(x)) : _AS(float, 0x7fffffff); }
