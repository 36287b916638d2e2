package cuda

import (
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"ptxplay/compile/internal/ctext"
)

//go:embed probe.cuh
var probeHeader string

// ProbeUnit is the translation unit of a probe of host code.
func ProbeUnit(probe string, included map[string]bool) string {
	return Unit(Headers(ctext.Scan("dim3 "+probe), included)+probeHeader, probe+"#pragma clang force_cuda_host_device end\n", false)
}

var qualifiers = expand("__{device,global,host,shared,constant,managed,grid_constant,forceinline,align,launch_bounds,cluster_dims}__")

// ExpansionUnit is for the preprocessor alone. It leaves CUDA's qualifiers as they are written.
func ExpansionUnit(headers, source string) string {
	for _, name := range qualifiers {
		headers += fmt.Sprintf("#undef %s\n#define %[1]s %[1]s\n", name)
	}
	return Unit(headers, source, false)
}

var lineMarker = regexp.MustCompile(`^# (\d+) (".*")`)

// Expanded takes the source out of what the preprocessor printed, with each line where it was.
func Expanded(output string, lineCount int, lineOf func(file string, line int) int) string {
	lines, file, line := make([]string, lineCount), "", 0
	for text := range strings.SplitSeq(output, "\n") {
		if marker := lineMarker.FindStringSubmatch(text); marker != nil {
			line, _ = strconv.Atoi(marker[1])
			file, _ = strconv.Unquote(marker[2])
			continue
		}
		if at := lineOf(file, line); at >= 1 && at <= lineCount && !strings.HasPrefix(text, "#") {
			lines[at-1] += " " + text
		}
		line++
	}
	return strings.Join(lines, "\n")
}

// HasMacros reports whether the preprocessor has more to do for a source than to include headers.
func HasMacros(tokens ctext.Tokens) bool {
	for i, token := range tokens {
		if next := tokens.At(i + 1).Text; token.Text == "#" && (next == "define" || strings.HasPrefix(next, "if")) {
			return true
		}
	}
	return false
}
