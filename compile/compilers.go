package compile

import (
	"strings"

	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

func useCompiler(compiler document.Compiler) *diag.Fix {
	return &diag.Fix{Label: "Use " + string(compiler), Patch: document.Patch{Compiler: &compiler}}
}

// offerNVCC adds to a message about what our headers lack the way to get NVIDIA's.
func (c *Compiler) offerNVCC(d *Diagnostic) {
	if !strings.HasSuffix(d.Message, "?") {
		d.Message += "."
	}
	d.Message += " Try nvcc, which has NVIDIA's headers"
	if missing := c.toolkit().Missing; missing != "" {
		d.Message += ". " + missing
	} else {
		d.Fix = useCompiler(document.NVCC)
	}
}

// compilerNotes tells of the settings that have no effect with a document's compiler.
func compilerNotes(doc Document) []Diagnostic {
	if doc.Compiler != document.NVCC {
		return nil
	}
	if doc.Language != document.CUDA {
		return []Diagnostic{{Severity: diag.Warning, Fix: useCompiler(document.Clang), Message: "nvcc compiles only CUDA, so LLVM was used"}}
	}
	var ignored []string
	if doc.KeepCalls {
		ignored = append(ignored, "keeping calls")
	}
	if len(doc.Flags) > 0 {
		ignored = append(ignored, "flags for llc")
	}
	if doc.Opt == toolchain.BackEndOnly {
		ignored = append(ignored, "running llc alone")
	}
	if ignored == nil {
		return nil
	}
	return []Diagnostic{{Severity: diag.Note, Fix: useCompiler(document.Clang),
		Message: "nvcc has ignored what only LLVM offers: " + strings.Join(ignored, ", ")}}
}
