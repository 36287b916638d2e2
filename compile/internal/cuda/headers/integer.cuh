// Integer and bit intrinsics.

//> {,u,ll,ull}{min,max} {,l,ll}abs
#define _PICK(R, A, B, low, high) \
  _FN R low(A a, B b) { return (R)a < (R)b ? (R)a : (R)b; } \
  _FN R high(A a, B b) { return (R)a > (R)b ? (R)a : (R)b; }
// Where the signs differ, CUDA compares as unsigned.
#define _EXTREMES(T) \
  _PICK(T, T, T, min, max) _PICK(unsigned T, unsigned T, unsigned T, min, max) \
  _PICK(unsigned T, T, unsigned T, min, max) _PICK(unsigned T, unsigned T, T, min, max) \
  _FN T abs(T a) { return a < 0 ? 0 - (unsigned T)a : a; }
_EXTREMES(int) _EXTREMES(long) _EXTREMES(long long)
_PICK(unsigned, unsigned, unsigned, umin, umax)
_PICK(long long, long long, long long, llmin, llmax)
_PICK(unsigned long long, unsigned long long, unsigned long long, ullmin, ullmax)
#define _FLOAT_EXTREMES(R, A, B) \
  _FN R min(A a, B b) { return __builtin_elementwise_minnum(R(a), R(b)); } \
  _FN R max(A a, B b) { return __builtin_elementwise_maxnum(R(a), R(b)); }
_FLOAT_EXTREMES(float, float, float) _FLOAT_EXTREMES(double, double, double)
_FLOAT_EXTREMES(double, float, double) _FLOAT_EXTREMES(double, double, float)
_FN float abs(float a) { return __builtin_fabsf(a); }
_FN double abs(double a) { return __builtin_fabs(a); }
_FN long labs(long a) { return abs(a); }
_FN long long llabs(long long a) { return abs(a); }

//> __{popc,clz,ffs,brev}{,ll} __fns __byte_perm __funnelshift_{l,r}{,c}
_FN int __popc(unsigned x) { return __builtin_popcount(x); }
_FN int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
_FN int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
_FN int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
_FN int __ffs(int x) { return __builtin_ffs(x); }
_FN int __ffsll(long long x) { return __builtin_ffsll(x); }
_FN unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
_FN unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
_FN unsigned __fns(unsigned mask, unsigned base, int offset) { return __nvvm_fns(mask, base, offset); }
// A selector has three bits here. To prmt, a fourth means the byte's sign.
_FN unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) { return __nvvm_prmt(x, y, selectors & 0x7777); }
_FN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) { return __builtin_elementwise_fshl(high, low, n); }
_FN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) { return __builtin_elementwise_fshr(high, low, n); }
#define _CLAMPED_SHIFT(side) \
  _FN unsigned __funnelshift_##side##c(unsigned low, unsigned high, unsigned n) { \
    asm("shf." #side ".clamp.b32 %0, %1, %2, %3;" : "=r"(n) : "r"(low), "r"(high), "r"(n)); \
    return n; \
  }
_CLAMPED_SHIFT(l) _CLAMPED_SHIFT(r)

//> __{,u}{mul24,mulhi,mul64hi,sad,hadd,rhadd} __dp4a __dp2a_{lo,hi}
_FN int __mul24(int a, int b) { return __nvvm_mul24_i(a, b); }
_FN unsigned __umul24(unsigned a, unsigned b) { return __nvvm_mul24_ui(a, b); }
_FN int __mulhi(int a, int b) { return __nvvm_mulhi_i(a, b); }
_FN unsigned __umulhi(unsigned a, unsigned b) { return __nvvm_mulhi_ui(a, b); }
_FN long long __mul64hi(long long a, long long b) { return __nvvm_mulhi_ll(a, b); }
_FN unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return __nvvm_mulhi_ull(a, b); }
_FN unsigned __sad(int a, int b, unsigned c) { return __nvvm_sad_i(a, b, c); }
_FN unsigned __usad(unsigned a, unsigned b, unsigned c) { return __nvvm_sad_ui(a, b, c); }
_FN int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
_FN int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
_FN unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
_FN unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }
#define _DOT(name, opcode, A, B, UA, UB) \
  _DOT_OF(name, opcode ".s32.s32", int, int, int) _DOT_OF(name, opcode ".u32.u32", unsigned, unsigned, unsigned) \
  _DOT_OF(name, opcode ".s32.s32", A, B, int) _DOT_OF(name, opcode ".u32.u32", UA, UB, unsigned)
#define _DOT_OF(name, opcode, A, B, C) \
  _FN C name(A a, B b, C c) { \
    asm(opcode " %0, %1, %2, %3;" : "=r"(c) : "r"(_AS(int, a)), "r"(_AS(int, b)), "r"(c)); \
    return c; \
  }
_DOT(__dp4a, "dp4a", char4, char4, uchar4, uchar4)
_DOT(__dp2a_lo, "dp2a.lo", short2, char4, ushort2, uchar4)
_DOT(__dp2a_hi, "dp2a.hi", short2, char4, ushort2, uchar4)

//> _LANES
// Applies f to each pair of lanes of type T, as ints, and packs the low bits of the results.
template <class T, class F> _GENERIC unsigned __lanewise(unsigned a, unsigned b, F f) {
  constexpr int bits = 8 * sizeof(T);
  unsigned packed = 0;
#pragma unroll
  for (int at = 0; at < 32; at += bits) packed |= (f(T(a >> at), T(b >> at)) & ((1u << bits) - 1)) << at;
  return packed;
}
#define _LANES(T, a, b, result) __lanewise<T>(a, b, [](int x, int y) __attribute__((always_inline, nodebug)) { return result; })

//> __v{abs,neg}{,ss}{2,4} __v{add,sub}{,ss,us}{2,4} __v{absdiff,avg,max,min,sad}{s,u}{2,4} __vhaddu{2,4}
//> __v{cmp,set}{eq,ne}{2,4} __v{cmp,set}{ge,gt,le,lt}{s,u}{2,4}
template <class T> _GENERIC int __saturated(int x) {
  constexpr int count = 1 << 8 * sizeof(T), low = T(-1) < 0 ? -count / 2 : 0;
  return x < low ? low : x >= low + count ? low + count - 1 : x;
}
#define _SIMD1(name, T, result) _FN unsigned __v##name(unsigned a) { return _LANES(T, a, 0, result); }
#define _SIMD2(name, T, result) _FN unsigned __v##name(unsigned a, unsigned b) { return _LANES(T, a, b, result); }
#define _SIMD_TEST(name, T, test) _SIMD2(cmp##name, T, -int(test)) _SIMD2(set##name, T, int(test))
#define _SIMD_ORDERED(sign, n, T) \
  _SIMD2(absdiff##sign##n, T, x < y ? y - x : x - y) _SIMD2(avg##sign##n, T, (x + y + (x + y >= 0)) >> 1) \
  _SIMD2(max##sign##n, T, x > y ? x : y) _SIMD2(min##sign##n, T, x < y ? x : y) \
  _SIMD2(add##sign##s##n, T, __saturated<T>(x + y)) _SIMD2(sub##sign##s##n, T, __saturated<T>(x - y)) \
  _SIMD_TEST(ge##sign##n, T, x >= y) _SIMD_TEST(gt##sign##n, T, x > y) \
  _SIMD_TEST(le##sign##n, T, x <= y) _SIMD_TEST(lt##sign##n, T, x < y) \
  _FN unsigned __vsad##sign##n(unsigned a, unsigned b) { \
    unsigned d = __vabsdiff##sign##n(a, b); \
    return n == 2 ? (d & 0xffff) + (d >> 16) : (d & 255) + (d >> 8 & 255) + (d >> 16 & 255) + (d >> 24); \
  }
#define _SIMD(n, S, U) \
  _SIMD_ORDERED(s, n, S) _SIMD_ORDERED(u, n, U) _SIMD_TEST(eq##n, U, x == y) _SIMD_TEST(ne##n, U, x != y) \
  _SIMD2(add##n, U, x + y) _SIMD2(sub##n, U, x - y) _SIMD2(haddu##n, U, (x + y) >> 1) \
  _SIMD1(abs##n, S, x < 0 ? -x : x) _SIMD1(absss##n, S, __saturated<S>(x < 0 ? -x : x)) \
  _SIMD1(neg##n, S, -x) _SIMD1(negss##n, S, __saturated<S>(-x))
_SIMD(2, short, unsigned short) _SIMD(4, signed char, unsigned char)

//> __vi{max,min}_{s32,s16x2}_relu __vi{max3,min3,addmax,addmin}_{s32,s16x2}{,_relu} __vi{max3,min3,addmax,addmin}_{u32,u16x2}
//> __vib{max,min}_{s32,u32}
#define _DPX(pick, type, T, add, choose) \
  _FN T __vi##pick##3_##type(T a, T b, T c) { return choose(choose(a, b), c); } \
  _FN T __viadd##pick##_##type(T a, T b, T c) { return choose(T(add(a, b)), c); }
#define _DPX_RELU(pick, type, T, larger, choose) \
  _FN T __vi##pick##_##type##_relu(T a, T b) { return larger(choose(a, b), 0); } \
  _FN T __vi##pick##3_##type##_relu(T a, T b, T c) { return larger(__vi##pick##3_##type(a, b, c), 0); } \
  _FN T __viadd##pick##_##type##_relu(T a, T b, T c) { return larger(__viadd##pick##_##type(a, b, c), 0); }
#define _WRAPPING_ADD(a, b) unsigned(a) + unsigned(b)
#define _DPX_ALL(pick, wins, signedPairs, unsignedPairs) \
  _DPX(pick, s32, int, _WRAPPING_ADD, pick) _DPX(pick, u32, unsigned, _WRAPPING_ADD, pick) \
  _DPX(pick, s16x2, unsigned, __vadd2, signedPairs) _DPX(pick, u16x2, unsigned, __vadd2, unsignedPairs) \
  _DPX_RELU(pick, s32, int, max, pick) _DPX_RELU(pick, s16x2, unsigned, __vmaxs2, signedPairs) \
  _FN int __vib##pick##_s32(int a, int b, bool *first) { return (*first = a wins b) ? a : b; } \
  _FN unsigned __vib##pick##_u32(unsigned a, unsigned b, bool *first) { return (*first = a wins b) ? a : b; }
_DPX_ALL(max, >=, __vmaxs2, __vmaxu2) _DPX_ALL(min, <=, __vmins2, __vminu2)
