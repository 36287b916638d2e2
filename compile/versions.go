package compile

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

// installation is what the compilers of all versions share.
type installation struct {
	options  Options
	standard *Compiler
	// majors lists the versions that may be installed, and others holds a func() *Compiler for each that was needed.
	majors  func() []int
	others  sync.Map
	ptxas   func() *assembler
	toolkit func() *toolkit
}

// Using returns the compiler for a document's LLVM version or, where that is not installed, for the default one.
// All of them share one bound on processes, and closing one closes all.
func (c *Compiler) Using(version string) *Compiler {
	major := toolchain.Major(version)
	if major == 0 || major == llvmMajor || c.standard.tools == nil || !slices.Contains(c.majors(), major) {
		return c.standard
	}
	start, _ := c.others.LoadOrStore(major, sync.OnceValue(func() *Compiler { return c.standard.sibling(major) }))
	return start.(func() *Compiler)()
}

// sibling never runs a version with less confinement than the default has: one that needs that counts as absent.
func (c *Compiler) sibling(major int) *Compiler {
	tools := toolchain.Find(major, c.options.LLVMDir)
	if tools == nil {
		return c
	}
	if major < llvmMajor {
		tools.Maths = toolchain.MathsLibrary{} // its bitcode, and the flags that link it, are too new
	}
	other := newCompiler(c.installation, major, c.limits, c.slots, c.pool)
	other.info.Confined, other.info.Unconfined = c.info.Confined, c.info.Unconfined
	if other.adopt(tools) != nil {
		return c
	}
	return other
}

// Versions describes every installed LLVM, newest first. The first call looks for them.
func (c *Compiler) Versions() []Info {
	if c.standard.tools == nil {
		return nil
	}
	majors := append([]int{llvmMajor}, c.majors()...)
	found := make([]Info, len(majors))
	var starts sync.WaitGroup
	for i, major := range majors {
		starts.Go(func() { found[i] = c.Using(strconv.Itoa(major)).Info() })
	}
	starts.Wait()
	slices.SortFunc(found, func(a, b Info) int { return toolchain.Major(b.Version) - toolchain.Major(a.Version) })
	return slices.CompactFunc(found, func(a, b Info) bool { return a.Version == b.Version })
}

func useDefaultVersion() *diag.Fix {
	version := strconv.Itoa(llvmMajor)
	return &diag.Fix{Label: "Use LLVM " + version, Patch: document.Patch{LLVM: &version}}
}

// versionRefusal is the result for a document that the default version could take and this one cannot, or nil.
func (c *Compiler) versionRefusal(doc Document) *Result {
	lacks := func(asked string, own, standard []string) bool {
		return !slices.Contains(own, asked) && slices.Contains(standard, asked)
	}
	var problem string
	switch sms, versions := c.targets.SMs, c.targets.Versions; {
	case c == c.standard || doc.Language == document.PTX:
		return nil
	case doc.Language == document.HLSL && c.major < llvmMajor:
		problem = fmt.Sprintf("cannot compile HLSL, which needs LLVM %d", llvmMajor)
	case doc.Language == document.CUDA && c.tools.Clang == "":
		problem = fmt.Sprintf("is installed without clang %d, so it compiles only IR", c.major)
	case lacks(doc.Target.SM, sms, c.standard.targets.SMs):
		problem = fmt.Sprintf("has no %s; its newest architecture is %s", doc.Target.SM, sms[len(sms)-1])
	case lacks(doc.Target.PTX, versions, c.standard.targets.Versions):
		problem = fmt.Sprintf("has no PTX %s; its newest version is %s", doc.Target.PTX, versions[len(versions)-1])
	default:
		return nil
	}
	result := refusal(StatusCompileError, doc.Target, "LLVM %s %s", c.info.Version, problem)
	result.Diagnostics[0].Fix = useDefaultVersion()
	return result
}

// versionNotes says when the version that was asked for is absent, or may be why a compile failed.
func (c *Compiler) versionNotes(doc Document, status Status) []Diagnostic {
	switch asked := toolchain.Major(doc.LLVM); {
	case c.tools != nil && asked != 0 && asked != c.major:
		return []Diagnostic{{Severity: diag.Warning, Fix: useDefaultVersion(),
			Message: fmt.Sprintf("LLVM %d is not installed here, so LLVM %s was used; its PTX may differ", asked, c.info.Version)}}
	case c.major < llvmMajor && status == StatusCompileError:
		return []Diagnostic{{Severity: diag.Note, Fix: useDefaultVersion(),
			Message: fmt.Sprintf("this is LLVM %s, which lacks newer syntax, intrinsics and builtins", c.info.Version)}}
	}
	return nil
}

// borrowTypes adds this version's intrinsics, with the types that the default version gives them. An older LLVM takes
// any declaration of an intrinsic, so it cannot confirm a guess.
func (c *Compiler) borrowTypes(ctx context.Context, types map[string]string) (map[string]string, error) {
	standard, err := c.standard.Names(ctx)
	known := map[string]string{}
	for _, name := range standard {
		known[name.Name] = name.Type
	}
	for _, name := range c.intrinsics() {
		types[name] = known[name]
	}
	return types, err
}

// noMathsLibrary says why a function of the maths library cannot be called.
func (c *Compiler) noMathsLibrary() string {
	if c.major < llvmMajor {
		return fmt.Sprintf("LLVM %d cannot link one; choose LLVM %d", c.major, llvmMajor)
	}
	return "there is none. " + toolchain.MathsHint(c.major)
}
