package compile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/cuda/hostcode"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/signature"
	"ptxplay/internal/base/diag"
)

// hasStandIn reports whether a build has an instance for the type that replaces unknown ones in host code.
func hasStandIn(b build) bool {
	for _, f := range b.ir().Functions {
		if hostcode.HasStandIn(signature.SourceName(f.Name.Name())) {
			return true
		}
	}
	return false
}

// restoreKernels builds again with a use of each instance that host code named before it was set aside. A use that does
// not compile is left out, and missingKernels tells of it.
func (j *job) restoreKernels(ctx context.Context, plain, twin build) (build, build) {
	if j.host == nil || len(j.host.Lost) == 0 || !plain.succeeded() {
		return plain, twin
	}
	expanded, err := j.expandedSource(ctx)
	if err != nil {
		return build{err: err}, twin
	}
	instances, pruned := hostcode.Instances(expanded), j.text
	firstLine := strings.Count(pruned, "\n") + len("\n\n") + 1
	for range 2 {
		if len(instances) == 0 {
			break
		}
		j.text = pruned + "\nvoid __playground_uses() {\n(void)&" + strings.Join(instances, ";\n(void)&") + ";\n}\n"
		restored, restoredTwin := j.buildBoth(ctx, plain.variant)
		if restored.succeeded() || restored.err != nil {
			j.restored = instances
			return restored, restoredTwin
		}
		for _, d := range message.Clang(restored.last().Stderr, j.text, j.settings.Target) {
			if at := d.Line - firstLine; at >= 0 && at < len(instances) {
				instances[at] = ""
			}
		}
		instances = slices.DeleteFunc(instances, func(instance string) bool { return instance == "" })
	}
	j.text = pruned
	return plain, twin
}

const instantiating = "name an instance outside any function, as in: template __global__ void kernel<float>(float *);"

// missingKernels tells of each kernel that is not in the PTX, or may not be.
func (j *job) missingKernels(emitted []Signature) []Diagnostic {
	list := j.hostLosses()
	instantiated := map[string]bool{}
	for _, s := range emitted {
		name, _, _ := strings.Cut(s.SourceName, "<")
		instantiated[name[strings.LastIndexByte(name, ':')+1:]] = true
		if j.host != nil && hostcode.HasStandIn(s.SourceName) {
			list = append(list, Diagnostic{Severity: diag.Warning, Line: s.Line,
				Message: fmt.Sprintf("%.80s is not a kernel of this source: _W stands in for a type that is unknown here", s.SourceName)})
		}
	}
	for _, name := range cuda.KernelTemplates(j.tokens) {
		if !instantiated[name.Text] {
			list = append(list, Diagnostic{Severity: diag.Note, Line: name.Line, Column: name.Column, Message: fmt.Sprintf(
				"the template %.80s gives no PTX until it is instantiated; launch it from a host function, or %s",
				name.Text, instantiating)})
		}
	}
	if more := len(list) - maxNotes; more > 0 {
		list = append(list[:maxNotes], Diagnostic{Severity: diag.Warning,
			Message: fmt.Sprintf("%d more kernels may be missing from the PTX", more)})
	}
	return list
}

// hostLosses tells of the errors in host code that may have taken a kernel with them.
func (j *job) hostLosses() []Diagnostic {
	if j.host == nil {
		return nil
	}
	var list []Diagnostic
	for _, loss := range j.host.Lost {
		missing := slices.DeleteFunc(slices.Clone(loss.Kernels), func(name string) bool { return slices.Contains(j.restored, name) })
		if len(missing) > 0 || len(loss.Kernels) == 0 {
			d := loss.Cause
			d.Severity = diag.Warning
			d.Message = fmt.Sprintf("a launch was set aside, so %.200s may be missing from the PTX: %s. To be sure of it, %s",
				cmp.Or(strings.Join(missing, " and "), "its kernel"), d.Message, instantiating)
			list = append(list, d)
		}
	}
	for _, doubt := range j.host.Doubted {
		list = append(list, Diagnostic{Severity: diag.Warning, Line: doubt.Word.Line, Column: doubt.Word.Column, Message: fmt.Sprintf(
			"%.80s is not defined, so %.80s was left out as host code; if that is device code, paste in the #define",
			doubt.Word.Text, cmp.Or(doubt.Function, "what it declares"))})
	}
	return list
}
