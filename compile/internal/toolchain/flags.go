package toolchain

import (
	"regexp"
	"slices"
	"strings"
)

// MaxFlags bounds the flags of a document.
const MaxFlags = 32

// switches are llc's flags that are on or off, and choices those that take one of some values. None names a file.
var (
	switches = strings.Fields(`asm-verbose disable-nvptx-load-store-vectorizer disable-nvptx-require-structured-cfg
		enable-misched enable-no-infs-fp-math enable-no-nans-fp-math enable-no-signed-zeros-fp-math enable-no-trapping-fp-math
		disable-post-ra nvptx-approx-log2f32 nvptx-emit-init-fini-kernel nvptx-force-min-byval-param-align
		nvptx-no-f16-math nvptx-prec-sqrtf32 nvptx-rsqrt-approx-opt nvptx-sched4reg nvptx-short-ptr no-trap-after-noreturn
		trap-unreachable verify-machineinstrs`)
	choices = map[string][]string{
		"fp-contract": {"fast", "on", "off"}, "frame-pointer": {"all", "non-leaf", "none"},
		"denormal-fp-math": {"ieee", "preserve-sign", "positive-zero"}, "denormal-fp-math-f32": {"ieee", "preserve-sign", "positive-zero"},
		"nvptx-fma-level": {"0", "1", "2"}, "nvptx-prec-divf32": {"0", "1", "2", "3"},
	}
	levelFlag = regexp.MustCompile(`^-O[0-3]$`)
)

// IsAllowedFlag reports whether a document may give llc the flag, spelled with one dash and any value after "=".
func IsAllowedFlag(flag string) bool {
	bare, dashed := strings.CutPrefix(flag, "-")
	name, value, hasValue := strings.Cut(bare, "=")
	switch {
	case !dashed:
		return false
	case name == "mtriple":
		return IsNVPTX(value)
	case slices.Contains(switches, name):
		return !hasValue || slices.Contains([]string{"0", "1", "true", "false"}, value)
	}
	return levelFlag.MatchString(flag) || slices.Contains(choices[name], value)
}

// TakesValue reports whether an allowed flag, named without its dash, must have a value.
func TakesValue(name string) bool { return name == "mtriple" || choices[name] != nil }

// AllowedFlags names the flags for a message.
func AllowedFlags() []string {
	flags := []string{"-O0 to -O3", "-mtriple=nvptx…"}
	for _, name := range switches {
		flags = append(flags, "-"+name)
	}
	for name, values := range choices {
		flags = append(flags, "-"+name+"="+strings.Join(values, "|"))
	}
	slices.Sort(flags)
	return flags
}

// ApproximatesLog2 reports whether the flags let llc compile llvm.log2 by itself.
func ApproximatesLog2(flags []string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		value, found := strings.CutPrefix(flag, "-nvptx-approx-log2f32")
		return found && value != "=0" && value != "=false"
	})
}
