#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <math_constants.h>
#include <cstdarg>

#if !__has_include(<cuda_runtime.h>)
#error the header is there
#endif

#define HOLDS(...) if (__VA_ARGS__) atomicAdd(&lanes[__LINE__], 1)
#define ONCE(...) if (threadIdx.x == 0) HOLDS(__VA_ARGS__)
#define BITS __half_as_ushort

struct Shape { __device__ virtual int sides() = 0; __device__ virtual ~Shape() {} };
struct Square : Shape { __device__ int sides() override { return 4; } };

__device__ __noinline__ double sum_of(int n, ...) {
  std::va_list list;
  va_start(list, n);
  double sum = va_arg(list, int);
  sum += va_arg(list, double);
  va_end(list);
  return sum;
}

__global__ void documented(unsigned *lanes, unsigned *scratch) {
  const unsigned all = ~0u;
  int t = threadIdx.x, same;
  HOLDS(min(-1, 1) == -1 && min(-1, 1u) == 1 && max(-1L, 1UL) == ~0UL && llmin(-1, 1) == -1 && abs(-3LL) == 3);
  HOLDS(min(NAN, 2.0f) == 2 && fmaxf(3, NAN) == 3 && sizeof max(1.0f, 2.0) == 8 && abs(-2.5f) == 2.5f);
  HOLDS(std::min(1, 2) == 1 && std::clamp(9, 0, 5) == 5 && std::abs(-0.5) == 0.5 && std::numeric_limits<short>::min() == -32768);
  HOLDS(sizeof std::sqrt(2.0f) == 4 && sizeof sqrt(2) == 8 && sizeof pow(2.0f, 3) == 8 && sizeof pow(2, 3.0f) == 8 && std::pow(2, 10) == 1024);
  HOLDS(roundf(0.49999997f) == 0 && roundf(-2.5f) == -3 && rintf(2.5f) == 2 && lround(2.5) == 3 && llrintf(3.5f) == 4 && fdimf(1, 2) == 0);
  HOLDS(isnan(NAN) && std::isinf(-INFINITY) && isfinite(DBL_MAX) && signbit(-0.0) && !signbit(1) && ldexpf(3, 2) == 12 && fmodf(7, 4) == 3);
  HOLDS(remquof(43, 4, &same) == -1 && same == 3 && remquo(-43.0, 4.0, &same) == 1 && same == -3 && sizeof rhypot(3.0f, 4.0f) == 8);
  HOLDS(isnan(ldexpf(NAN, -9)) && ldexp(1.0, INT_MAX) == CUDART_INF && ldexp(0x1p-9, INT_MIN) == 0 && fabsf(lgammaf(-0x1p-100f) - 69.31472f) < 1e-4f);
  HOLDS(__clz(0) == 32 && __clzll(1) == 63 && __ffs(0) == 0 && __ffsll(1LL << 40) == 41 && __popcll(~0ull) == 64 && __brevll(1) == 1ull << 63);
  HOLDS(__byte_perm(0x83828180, 0x87868584, 0xf8c1) == 0x87808481 && __fns(0b10110, 0, 2) == 2);
  HOLDS(__funnelshift_l(0x80000000, 1, 33) == 3 && __funnelshift_lc(7, 1, 33) == 7 && __funnelshift_r(2, 1, 33) == 0x80000001 && __funnelshift_rc(7, 1, 99) == 1);
  HOLDS(__hadd(INT_MAX, INT_MAX) == INT_MAX && __hadd(-1, -2) == -2 && __rhadd(-1, -2) == -1 && __urhadd(all, all - 1) == all);
  HOLDS(__mul24(0x1ffffff, 2) == -2 && __umul64hi(1ull << 63, 6) == 3 && __usad(1, 5, 10) == 14 && __dp4a(make_char4(1, -2, 3, 4), make_char4(1, 1, 1, 1), 10) == 16);
  HOLDS(__vabs4(0x80ff017f) == 0x8001017f && __vabsss4(0x80ff017f) == 0x7f01017f && __vnegss2(0x80000001) == 0x7fffffff && __vhaddu4(0xff01, 0xff02) == 0xff01);
  HOLDS(__fadd_rz(1, 1e-30f) == 1 && __fadd_ru(1, 1e-30f) == 1 + FLT_EPSILON && __fsub_rd(1, 1e-30f) == 1 - FLT_EPSILON / 2 && __dadd_ru(1, 1e-300) == 1 + DBL_EPSILON);
  HOLDS(__float2int_rn(2.5f) == 2 && __float2int_rd(-0.5f) == -1 && __float2uint_rz(-3) == 0 && __double2ll_ru(0.1) == 1 && __float2int_rz(1e20f) == INT_MAX);
  HOLDS(__uint2float_rz(all) == 4294967040.0f && __ll2double_ru((1LL << 53) + 1) == 0x1p53 + 2 && __frsqrt_rn(0.25f) == 2);
  HOLDS(__float_as_uint(1) == 0x3f800000 && __hiloint2double(0x40000000, 0) == 2 && __double2hiint(-2) == int(0xc0000000) && __saturatef(NAN) == 0);
  HOLDS(fabsf(__expf(1) - 2.7182817f) < 1e-5f && fabsf(__log10f(1000) - 3) < 1e-5f && fabsf(__powf(3, 2) - 9) < 1e-4f && fabsf(__tanf(1) - 1.5574077f) < 1e-5f);
  HOLDS(alignof(char4) == 4 && alignof(short2) == 4 && sizeof(float3) == 12 && alignof(float2) == 8 && alignof(int4) == 16 && alignof(double4) == 16);
  HOLDS(sum_of(2, char(3), 0.5f) == 3.5);
  HOLDS(dim3(blockDim).x == 32 && dim3(5).z == 1 && uint3(threadIdx).x == t);

  HOLDS(BITS(__float2half(65520)) == 0x7c00 && BITS(__float2half_rz(65520)) == 0x7bff && BITS(__float2half_ru(1e-20f)) == 1);
  HOLDS(BITS(__double2half(1 + 0x1p-11 + 0x1p-40)) == 0x3c01 && BITS(__int2half_rn(2049)) == 0x6800 && BITS(__int2half_ru(2049)) == 0x6801);
  HOLDS(__half2short_rz(half(60000)) == 32767 && __half2int_rd(half(-0.5f)) == -1 && __half2ushort_rn(half(-2)) == 0);
  HOLDS(float(half(2048) + half(1)) == 2048 && float(__hfma(half(1 + 0x1p-10), half(1 - 0x1p-10), half(-1))) == -0x1p-20f);
  HOLDS(float(__hadd_sat(half(1), half(1))) == 1 && float(__hmax(half(NAN), half(2))) == 2 && __hisnan(__hmax_nan(half(NAN), half(2))) && __hisinf(half(-INFINITY)) == -1);
  HOLDS(!__hne(half(NAN), half(1)) && __hneu(half(NAN), half(1)) && __hlt2_mask(make_half2(1, 5), make_half2(2, 2)) == 0xffff && float(hsqrt(half(9))) == 3);
  HOLDS(__high2float(__h2div(make_half2(1, 6), make_half2(2, 3))) == 2 && __hbeq2(h2floor(make_half2(1.5f, -0.5f)), make_half2(1, -1)));
  HOLDS(__bfloat16_as_ushort(__float2bfloat16(1 + 0x1p-8f)) == 0x3f80 && __bfloat16_as_ushort(__float2bfloat16_ru(1 + 0x1p-20f)) == 0x3f81);
  HOLDS(__bfloat16_as_ushort(__int2bfloat16_rn((1 << 30) + (1 << 22) + 1)) == 0x4e81 && __bfloat16_as_ushort(nv_bfloat16((1 << 30) + (1 << 22) + 1)) == 0x4e81);
  HOLDS(float(nv_bfloat16(256) + nv_bfloat16(1)) == 256 && __bfloat1622float2(__hmul2(make_bfloat162(2, 3), make_bfloat162(4, 5))).y == 15);
  HOLDS(__bfloat162int_rd(nv_bfloat16(-0.5f)) == -1 && float(half(nv_bfloat16(3))) == 3 && short(half(60000)) == 32767 && (unsigned char)half(-1) == 0);
  auto narrowed = [](unsigned char u, signed char s, unsigned n) { return u == 255 && s == 127 && n == 0; };
  HOLDS(narrowed(half(300), half(300), half(-1)) && narrowed(nv_bfloat16(300), nv_bfloat16(300), nv_bfloat16(-1)));
  HOLDS(fmod(DBL_MAX, double(FLT_MAX)) == 0x1.fp111 && remainder(-DBL_MAX, double(FLT_MAX)) == -0x1.fp111);
  HOLDS(__nv_fp8_e4m3(1000.0f).__x == 0x7e && __nv_fp8_e4m3(1.0625).__x == 0x38 && __nv_fp8_e4m3(1.0625 + 0x1p-40).__x == 0x39 && __nv_fp8_e4m3(0x1p-9f).__x == 1);
  HOLDS(__nv_cvt_float_to_fp8(-1000, __NV_NOSAT, __NV_E4M3) == 0xff && __nv_cvt_float_to_fp8(1e5f, __NV_NOSAT, __NV_E5M2) == 0x7c);
  HOLDS(float(__nv_fp8_e5m2(INFINITY)) == 57344 && short(__nv_fp8_e5m2(1e5f)) == 32767 && __nv_fp8x4_e4m3(make_float4(1, 2, -3, 4)).operator float4().z == -3);

  HOLDS(__shfl_sync(all, t * 0x100000001LL, 3, 8) == (t / 8 * 8 + 3) * 0x100000001LL);
  HOLDS(__shfl_up_sync(all, t + 0.1, 2, 16) == (t % 16 < 2 ? t : t - 2) + 0.1);
  HOLDS(__shfl_down_sync(all, short(t), 1, 4) == (t % 4 == 3 ? t : t + 1));
  HOLDS(float(__shfl_xor_sync(all, half(t), 5)) == (t ^ 5));
  HOLDS(__ballot_sync(all, t & 2) == 0xcccccccc && __any_sync(all, t == 7) && !__all_sync(all, t) && __syncthreads_count(t < 5) == 5);
  HOLDS(__match_any_sync(all, double(t / 16)) == (t < 16 ? 0xffff : 0xffff0000) && __match_all_sync(all, 1.5f, &same) == all && same);
  HOLDS(__reduce_min_sync(all, t - 3) == -3 && __reduce_min_sync(all, t - 3u) == 0 && __reduce_add_sync(all, t) == 496);

  ONCE(atomicMax(scratch, all) == 0 && atomicMin_block(scratch, 5u) == all && atomicMin_system((int *)scratch, -1) == 5 && *scratch == all);
  ONCE(atomicInc(scratch + 1, 1) == 0 && atomicInc_block(scratch + 1, 1) == 1 && atomicDec(scratch + 1, 9) == 0 && atomicSub(scratch + 1, 2u) == 9 && scratch[1] == 7);
  ONCE(atomicCAS(scratch + 2, 1u, 2u) == 0 && atomicCAS_system(scratch + 2, 0u, 2u) == 0 && atomicCAS((unsigned short *)(scratch + 2), 2, 3) == 2 && scratch[2] == 3);
  ONCE(atomicAdd((double *)(scratch + 4), 0.5) == 0 && atomicAdd_block((double *)(scratch + 4), 1) == 0.5 && atomicExch((float *)scratch + 6, 2) == 0);
  ONCE(float(atomicAdd((half *)(scratch + 7), half(1))) == 0 && __low2float(atomicAdd((half2 *)(scratch + 7), make_half2(1, 2))) == 1 && scratch[7] == 0x40004000);
  ONCE((__stcg((int4 *)(scratch + 8), make_int4(1, 2, -3, 4)), __ldcs((char *)(scratch + 10)) == -3 && __ldcv((int2 *)(scratch + 8)).y == 2));
  ONCE(__ldg((float4 *)(scratch + 12)).w == 0 && __isGlobal(scratch) && !__isShared(scratch) && clock64() >= 0);

  Shape *shape = new Square;
  int *cells = (int *)memset(malloc(8), 1, 8);
  HOLDS(shape->sides() == 4 && cells[1] == 0x01010101);
  free(cells);
  delete shape;
}
