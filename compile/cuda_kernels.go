package compile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/cuda/hostcode"
	"ptxplay/compile/internal/joined"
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

const usesFunction = "\nvoid __playground_uses() {\n#line %d %q\n(void)&%s;\n}\n"

// restoreKernels builds again with a use of each instance that host code named before it was set aside. A use that does
// not compile is left out, and missingKernels tells of it.
func (f *cudaFrontEnd) restoreKernels(ctx context.Context, made builds, attempt attempt) builds {
	if f.host == nil || len(f.host.Lost) == 0 || !made.plain.succeeded() {
		return made
	}
	expanded, err := f.expandedSource(ctx)
	if err != nil {
		made.plain.err = err
		return made
	}
	instances, pruned := hostcode.Instances(expanded), f.text
	firstLine := strings.Count(pruned, "\n") + len("\n\n\n") + 1
	for range 2 {
		if len(instances) == 0 {
			break
		}
		f.text = pruned + fmt.Sprintf(usesFunction, firstLine, cuda.SourceName, strings.Join(instances, ";\n(void)&"))
		restored := attempt(ctx, made.plain.variant)
		if restored.plain.succeeded() || restored.plain.err != nil {
			f.restored = instances
			return restored
		}
		for _, d := range message.Clang(restored.plain.last().Stderr, joined.Single(f.text), f.settings.Target) {
			if at := d.Line - firstLine; at >= 0 && at < len(instances) {
				instances[at] = ""
			}
		}
		instances = slices.DeleteFunc(instances, func(instance string) bool { return instance == "" })
	}
	f.text = pruned
	return made
}

const instantiating = "name an instance outside any function, as in: template __global__ void kernel<float>(float *);"

// missingKernels tells of each kernel that is not in the PTX, or may not be.
func (f *cudaFrontEnd) missingKernels(emitted []Signature) []Diagnostic {
	list := f.hostLosses()
	instantiated := map[string]bool{}
	for _, s := range emitted {
		name, _, _ := strings.Cut(s.SourceName, "<")
		instantiated[name[strings.LastIndexByte(name, ':')+1:]] = true
		if f.host != nil && hostcode.HasStandIn(s.SourceName) {
			list = append(list, Diagnostic{Severity: diag.Warning, Line: s.Line,
				Message: fmt.Sprintf("%.80s is not a kernel of this source: _W stands in for a type that is unknown here", s.SourceName)})
		}
	}
	for _, name := range cuda.KernelTemplates(f.tokens) {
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
func (f *cudaFrontEnd) hostLosses() []Diagnostic {
	if f.host == nil {
		return nil
	}
	var list []Diagnostic
	for _, loss := range f.host.Lost {
		missing := slices.DeleteFunc(slices.Clone(loss.Kernels), func(name string) bool { return slices.Contains(f.restored, name) })
		if len(missing) > 0 || len(loss.Kernels) == 0 {
			d := loss.Cause
			d.Severity = diag.Warning
			d.Message = fmt.Sprintf("a launch was set aside, so %.200s may be missing from the PTX: %s. To be sure of it, %s",
				cmp.Or(strings.Join(missing, " and "), "its kernel"), d.Message, instantiating)
			list = append(list, d)
		}
	}
	for _, doubt := range f.host.Doubted {
		list = append(list, Diagnostic{Severity: diag.Warning, Line: doubt.Word.Line, Column: doubt.Word.Column, Message: fmt.Sprintf(
			"%.80s is not defined, so %.80s was left out as host code; if that is device code, paste in the #define",
			doubt.Word.Text, cmp.Or(doubt.Function, "what it declares"))})
	}
	return list
}
