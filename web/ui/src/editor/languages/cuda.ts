import { STRING, scanner, words } from "./scanner";

const KEYWORDS = words(`
  __asm__ alignas alignof asm break case catch class concept const const_cast consteval constexpr continue decltype default
  delete do else enum explicit extern for friend goto if inline mutable namespace new noexcept operator private protected
  public reinterpret_cast requires return sizeof static static_assert static_cast struct switch template this typedef
  typename union using virtual volatile while`);

const QUALIFIERS = words(`
  __(?:align|attribute|constant|device|forceinline|global|grid_constant|host|launch_bounds|managed|noinline|shared|volatile)__
  __restrict(?:__)?`);

const TYPES = words(`
  auto bool void signed unsigned dim3 size_t ptrdiff_t u?int(?:8|16|32|64|ptr)_t __int128
  u?(?:char|short|int|long|longlong)[1-4]? (?:float|double)[1-4]?
  __fp16 _Float16 __bf16 (?:__)?half2? (?:__)?nv_bfloat162? cudaSurfaceObject_t`);

export const cuda = scanner({
  name: "cuda",
  lineComment: "//",
  blockComments: true,
  isCpp: true,
  rules: [
    [/^#\s*(?:include\s*<[^>]*>?|(?:error|warning)\b.*|\w+)/, "meta"],
    [STRING, "string"],
    [/^'(?:[^'\\]|\\.)*'/, "string"],
    [/^\.?\d(?:[eEpP][-+]|'\w|[\w.])*/, "number"],
    [words("true false nullptr"), "number"],
    [KEYWORDS, "keyword"],
    [QUALIFIERS, "modifier"],
    [TYPES, "typeName"],
    [words("threadIdx blockIdx blockDim gridDim warpSize"), "variableName"],
    [/^[A-Za-z_]\w*(?=\s*\()/, "variableName.function"],
    [/^[A-Za-z_]\w*/, null],
  ],
});
