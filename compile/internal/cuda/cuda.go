// Package cuda makes a user's CUDA source a translation unit that needs no CUDA toolkit.
package cuda

import (
	_ "embed"
	"regexp"
	"strings"
)

// SourceName is the file name that clang's messages and debug information give the user's text.
const SourceName = "<source>"

//go:embed prelude.cuh
var prelude string

// Unit puts the prelude and more declarations before the source and keeps the source's line numbers.
// With keepUncalled, static and inline device functions are emitted even when nothing calls them.
func Unit(declarations, source string, keepUncalled bool) string {
	unit := prelude + declarations + "#line 1 \"" + SourceName + "\"\n" + source
	if keepUncalled {
		return "#define __PLAYGROUND_KEEP_UNCALLED__\n" + unit
	}
	return unit
}

// DroppedFunction reports whether clang's messages tell of a function left out because nothing calls it.
func DroppedFunction(messages string) bool {
	return strings.Contains(messages, "[-Wunused-function]") || strings.Contains(messages, "[-Wunneeded-internal-declaration]")
}

var (
	inlineFunction        = regexp.MustCompile(`\b(?:inline|__forceinline__)\b[\w\s:*&<>,]{0,200}?(\w+)\s*\(`)
	explicitInstantiation = regexp.MustCompile(`\btemplate\s+__device__\b`)
	identifier            = regexp.MustCompile(`\w+`)
	comment               = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
)

// MayDropFunction reports whether the source seems to have a function that clang drops without a message: an
// inline one that is named only once, or an explicit instantiation. A false alarm only shows more functions.
func MayDropFunction(source string) bool {
	source = comment.ReplaceAllString(source, " ")
	mentions := map[string]int{}
	for _, name := range identifier.FindAllString(source, -1) {
		mentions[name]++
	}
	for _, match := range inlineFunction.FindAllStringSubmatch(source, -1) {
		if mentions[match[1]] == 1 {
			return true
		}
	}
	return explicitInstantiation.MatchString(source)
}
