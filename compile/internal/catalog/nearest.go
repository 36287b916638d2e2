package catalog

import (
	"regexp"
	"slices"
	"strings"

	"ptxplay/internal/base/similar"
)

var (
	typeSuffix  = regexp.MustCompile(`(\.(v\d+)?(i|f|bf|p)\d+)+$`)
	integerOnly = regexp.MustCompile(`^llvm\.([su](min|max|add|sub|mul|div|shl|cmp)|abs|ct|bswap|bitreverse|fsh)`)
	// oldNames are those that LLVM has renamed and does not upgrade.
	oldNames = strings.NewReplacer("llvm.ptx.read.", "llvm.nvvm.read.ptx.sreg.")
	// NVVM's names have a letter for the type, or nothing where there is only one.
	nvvmTypes = map[string][]string{"f32": {"f", ""}, "f64": {"d"}, "i32": {"i", ""}}
	lastWord  = regexp.MustCompile(`^(.*nvvm.*)([._])(\w\d+)$`)
)

// Nearest looks among intrinsics or builtins for a wrong name. A generic name gets the wrong one's type suffixes.
func Nearest(names []string, wrong string) similar.Match {
	if renamed := oldNames.Replace(wrong); renamed != wrong && slices.Contains(names, renamed) {
		return similar.Match{Meant: renamed}
	}
	names = withSuffix(names, typeSuffix.FindString(wrong))
	match := similar.Find(names, wrong)
	parts := lastWord.FindStringSubmatch(wrong)
	if match.Meant != "" || parts == nil {
		return match
	}
	for _, letter := range nvvmTypes[parts[3]] {
		retyped := strings.TrimRight(parts[1]+parts[2]+letter, "._")
		if slices.Contains(names, retyped) {
			return similar.Match{Meant: retyped}
		}
		if other := similar.Find(names, retyped); other.Meant != "" {
			return other
		}
	}
	return match
}

func withSuffix(names []string, suffix string) []string {
	var typed []string
	for _, name := range names {
		switch {
		case strings.HasPrefix(name, "llvm.nvvm.") || typeSuffix.MatchString(name):
			typed = append(typed, name)
		case !strings.Contains(suffix, "f") || !integerOnly.MatchString(name):
			typed = append(typed, name+suffix)
		}
	}
	return typed
}
