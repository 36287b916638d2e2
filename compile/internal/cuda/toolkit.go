package cuda

import (
	"regexp"
	"strings"

	"ptxplay/internal/base/diag"
)

var (
	// toolkitHeader matches the headers that come with nvcc. Those of cuBLAS and the other libraries do not.
	toolkitHeader = regexp.MustCompile(`^(?:(?:cuda|cub|thrust|nv|crt|cooperative_groups)/|` +
		`cuComplex\.h$|nvfunctional$|cuda_(?:awbarrier|fp\d|occupancy|device_runtime|pipeline|stdint|surface|texture)|` +
		`(?:sm_\d+|texture|surface|channel|device|driver|host|common)_(?:\w+_)?(?:functions|intrinsics|types|descriptor|defines|config|rt)\.h$)`)
	// toolkitName matches names in the styles of CUDA's own, but not those that CUDA has withdrawn or that are clang's.
	toolkitName = regexp.MustCompile(`^(?:thrust|cub|cuda|nv|cuda[A-Z]\w+|__[a-z]\w*[^_]|surf(?:\dD|Cubemap)\w*|` +
		`make_[a-z]+\d\w*|atomic[A-Z]\w+|cyl_bessel_\w+|__(?:block_size|local_maxnreg|tile\w*)__)$`)
	notToolkitName = regexp.MustCompile(`^__(?:builtin_|nvvm_|` +
		`(?:shfl(?:_up|_down|_xor)?|any|all|ballot|global|device|shared|host|constant)$)`)
	unknownMember = regexp.MustCompile(`^no (?:member|type|template) named '\w+' in (?:namespace )?'(?:cooperative_groups|nvcuda)\b`)
	unknownGlobal = regexp.MustCompile(`^no (?:member|type|template) named '(\w+)' in the global namespace`)
)

// ToolkitMayHave reports whether a message, as clang gave it, is about a header or a name that nvcc is likely to have.
func (s Skipped) ToolkitMayHave(d diag.Diagnostic) bool {
	if s.isOurs(d) {
		return toolkitHeader.MatchString(s[d.Line].name)
	}
	if match := missingHeader.FindStringSubmatch(d.Message); match != nil {
		return toolkitHeader.MatchString(match[1])
	}
	for _, pattern := range []*regexp.Regexp{unknownName, unknownGlobal} {
		if match := pattern.FindStringSubmatch(d.Message); match != nil {
			return toolkitName.MatchString(match[1]) && !notToolkitName.MatchString(match[1]) && HeaderOf(match[1]) == ""
		}
	}
	return unknownMember.MatchString(d.Message) || strings.HasSuffix(d.Message, "is not in clang's headers here")
}

// isOurs reports whether a message is the #warning that stands for a skipped header.
func (s Skipped) isOurs(d diag.Diagnostic) bool {
	return s[d.Line].name != "" && strings.HasSuffix(d.Message, "[-W#warnings]")
}
