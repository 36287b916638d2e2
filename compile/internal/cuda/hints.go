package cuda

import (
	"fmt"
	"regexp"
	"strings"

	"ptxplay/internal/diag"
	"ptxplay/internal/document"
)

var (
	missingHeader = regexp.MustCompile(`^'(.*)' file not found`)
	unknownName   = regexp.MustCompile(`^(?:use of undeclared identifier|unknown type name|no template named) '(\w+)'`)
	unknownInStd  = regexp.MustCompile(`^no (?:member|type|template) named '\w+' in namespace 'std'`)
)

// absent holds advice on what CUDA has and our headers do not.
var absent = []struct {
	names  *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^__(?:shfl(?:_up|_down|_xor)?|any|all|ballot)$`), "CUDA has replaced it with the one that ends in _sync and takes a mask of lanes first"},
	{regexp.MustCompile(`^(?:tex(?:1D|2D|3D|Cubemap)\w*|texture)$`), "textures are not supported; read a buffer or a surface instead"},
	{regexp.MustCompile(`^(?:nvcuda|wmma)$`), "<mma.h> is not available; use the __hmma_* builtins or mma in inline assembly"},
	{regexp.MustCompile(`^(?:thrust|cub|curand\w*|cublas\w*|cufft\w*)$`), "CUDA's libraries are not available"},
}

// Hint adds the cure to one of clang's errors about a header or a name that is not there.
func Hint(d diag.Diagnostic, source string, included map[string]bool) diag.Diagnostic {
	if match := missingHeader.FindStringSubmatch(d.Message); match != nil {
		d.Message = fmt.Sprintf("'%s' file not found. Paste in what the kernels need from it, or remove the line if only host code does. "+
			"The headers here are those of C and C++, and %s", match[1], strings.Join(ToolkitHeaders, ", "))
		if lines := strings.SplitAfter(source, "\n"); d.Line > 0 && d.Line <= len(lines) && strings.Contains(lines[d.Line-1], "include") {
			lines[d.Line-1] = "// " + lines[d.Line-1]
			d.Fix = &diag.Fix{Label: "Comment it out", Patch: document.Patch{Source: new(strings.Join(lines, ""))}}
		}
	}
	if strings.HasPrefix(d.Message, "kernel launch from __device__") {
		d.Message = "launching a kernel from device code is not supported; call a __device__ function instead"
	}
	if unknownInStd.MatchString(d.Message) {
		d.Message += "; device code has only std's maths, limits, type traits, arrays and small utilities"
	}
	match := unknownName.FindStringSubmatch(d.Message)
	if match == nil {
		return d
	}
	if header := HeaderOf(match[1]); header != "" && !included[header] {
		line := "#include <" + header + ">"
		d.Message = match[0] + "; add " + line
		d.Fix = &diag.Fix{Label: "Add " + line, Patch: document.Patch{Source: new(line + "\n" + source)}}
	}
	for _, known := range absent {
		if known.names.MatchString(match[1]) {
			d.Message = match[0] + "; " + known.advice
		}
	}
	return d
}
