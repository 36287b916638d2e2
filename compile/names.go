package compile

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/catalog"
	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/spelling"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/diag"
	"ptxplay/internal/document"
)

// Name is an intrinsic or a builtin.
type Name struct {
	Name string
	// Type is such as "float (float, float)", in IR for an intrinsic and in C for a builtin. It is empty when it is
	// unknown. An overloaded intrinsic has no type suffix, and its type is the one for float or i32.
	Type string
	// Proposal is set for a spelling that the playground translates.
	Proposal bool
}

// Names lists the generic and NVVM intrinsics and the NVVM builtins of the installed LLVM, and the proposals' spellings,
// sorted by name. The first call asks the toolchain, which takes about a second.
func (c *Compiler) Names(ctx context.Context) ([]Name, error) {
	c.naming.Lock()
	defer c.naming.Unlock()
	if c.names != nil || c.tools == nil {
		return slices.Clone(c.names), nil
	}
	types, err := c.askTypes(ctx)
	if err != nil {
		return nil, err
	}
	for name, typ := range types {
		c.names = append(c.names, Name{Name: name, Type: typ})
	}
	for _, s := range spelling.All {
		for name, typ := range map[string]string{s.Intrinsic: s.Type(), s.Builtin: s.BuiltinType()} {
			if _, landed := types[name]; !landed && name != "" {
				c.names = append(c.names, Name{Name: name, Type: typ, Proposal: true})
			}
		}
	}
	slices.SortFunc(c.names, func(a, b Name) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Clone(c.names), nil
}

// askTypes maps every name to its type, or to "".
func (c *Compiler) askTypes(ctx context.Context) (map[string]string, error) {
	types := map[string]string{}
	if c.tools.Clang != "" {
		settings := toolchain.Settings{Triple: toolchain.DefaultTriple, Level: "O0", Target: Target{SM: c.info.DefaultSM, PTX: c.targets.MinPTX[c.info.DefaultSM]}}
		candidates := catalog.BuiltinCandidates(c.tools.Binaries(c.tools.Clang, "libclang-cpp"))
		tree, err := c.pool.Run(ctx, c.tools.SyntaxTree(settings), catalog.BuiltinProbe(candidates))
		if err != nil {
			return nil, err
		}
		types = catalog.BuiltinTypes(tree.Stdout)
	}
	if c.major < llvmMajor {
		return c.borrowTypes(ctx, types)
	}
	rounds := catalog.Rounds(catalog.Guesses(c.intrinsics(), types))
	for _, name := range c.intrinsics() {
		types[name] = ""
	}
	if c.tools.Opt == "" {
		return types, nil
	}
	for _, round := range rounds {
		printed, err := c.pool.Run(ctx, c.tools.Printer(), catalog.GuessProbe(round))
		if err != nil {
			return nil, err
		}
		confirmed := catalog.Confirmed(printed.Stdout)
		for _, guess := range round {
			if confirmed[guess.Declared] {
				types[guess.Name] = cmp.Or(types[guess.Name], guess.Type)
			}
		}
	}
	return types, nil
}

var (
	// LLVM takes a declared name that it does not know for a function in another module.
	externalIntrinsic = regexp.MustCompile(`(?m)^\.extern \.func .*?\b(llvm\.[\w.$]+)`)
	refusedIntrinsic  = regexp.MustCompile(`^(?:unknown intrinsic|use of undefined value) '@?(llvm\.[\w.$]+)'`)
)

// unknownIntrinsics returns an error for each llvm.* name that a build shows LLVM not to have.
func (j *job) unknownIntrinsics(b build, located *llvmir.Module) []Diagnostic {
	var matches [][]string
	if !b.succeeded() {
		text, _, _ := message.FirstError(b.last().Stderr)
		matches = refusedIntrinsic.FindAllStringSubmatch(text, 1)
	} else if strings.Contains(b.last().Stdout, ".extern .func") {
		matches = externalIntrinsic.FindAllStringSubmatch(b.last().Stdout, maxNotes)
	}
	var list []Diagnostic
	for _, match := range matches {
		name := match[1]
		d := j.placeName(name, located)
		d.Message = fmt.Sprintf("LLVM %s has no intrinsic %s", j.info.Version, name)
		if j.major < llvmMajor && slices.Contains(j.standard.intrinsics(), name) {
			d.Message += "; LLVM " + j.standard.info.Version + " has it"
		} else if nearest := catalog.Nearest(j.intrinsics(), name); nearest != "" {
			d.Message += "; the nearest is " + nearest
			if j.module != nil {
				source := regexp.MustCompile(`@`+regexp.QuoteMeta(name)+`(\s*\()`).ReplaceAllString(j.source, "@"+nearest+"$1")
				d.Fix = &diag.Fix{Label: "Use " + nearest, Patch: document.Patch{Source: &source}}
			}
		}
		list = append(list, d)
		if len(list) == maxSuggestions {
			break
		}
	}
	return list
}

// maxSuggestions bounds the errors that each carry a copy of the source.
const maxSuggestions = 5

// placeName is an error at the first call to a function.
func (j *job) placeName(name string, located *llvmir.Module) Diagnostic {
	for _, f := range cmp.Or(j.module, located).Functions {
		for _, call := range f.Calls() {
			if call.Callee.Name() != name {
				continue
			}
			if j.module == nil {
				return Diagnostic{Severity: diag.Error, Line: located.Locator(cuda.SourceName)(f, call.Instruction)}
			}
			line, column := j.module.Origin(call.Callee.Line, j.module.Column(call.Callee))
			return Diagnostic{Severity: diag.Error, Line: line, Column: column, EndColumn: column + len(call.Callee.Text)}
		}
	}
	return Diagnostic{Severity: diag.Error}
}
