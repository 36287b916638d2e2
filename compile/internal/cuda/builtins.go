package cuda

import (
	"fmt"
	"regexp"
	"strings"

	"ptxplay/compile/internal/ctext"
)

// arithmeticBuiltin matches the generic builtins that compute a number from numbers.
var arithmeticBuiltin = regexp.MustCompile(`^__builtin_(?:(?:popcount|clz|ctz|ffs|parity|clrsb)(?:l|ll|s|g)?|l{0,2}abs|` +
	`(?:bswap|bitreverse|rotateleft|rotateright)\d+|(?:elementwise|reduce|dx)_\w+|` +
	`(?:fabs|fmin|fmax|copysign|fma|sqrt|floor|ceil|trunc|round|roundeven|rint|nearbyint|sin|cos|exp2|log2|ldexp)(?:f|f16)?)$`)

// IsBuiltin reports whether a call to a name is one that keepCalls keeps.
func IsBuiltin(name string) bool {
	return strings.HasPrefix(name, "__nvvm_") || strings.HasPrefix(name, "__builtin_") && arithmeticBuiltin.MatchString(name)
}

// Unfoldable returns macros that stop clang from evaluating the source's generic builtins before it makes any IR.
// Each gives the first argument a side effect, except where C++ demands a constant.
func Unfoldable(tokens ctext.Tokens) string {
	var macros strings.Builder
	defined := map[string]bool{}
	for _, token := range tokens {
		if name := token.Text; !defined[name] && arithmeticBuiltin.MatchString(name) {
			defined[name] = true
			fmt.Fprintf(&macros, "#define %s(first, ...) %[1]s((__playground_effect(), (first)) __VA_OPT__(,) __VA_ARGS__)\n", name)
		}
	}
	if macros.Len() == 0 {
		return ""
	}
	return sideEffect + macros.String()
}

const sideEffect = `__attribute__((device, host, always_inline, nodebug)) inline void __playground_opaque() {}
#define __playground_effect() (__builtin_is_constant_evaluated() ? void() : __playground_opaque())
`
