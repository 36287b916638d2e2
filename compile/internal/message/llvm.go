package message

import (
	"fmt"
	"regexp"
	"strings"

	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/signature"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

var (
	syntaxLine   = regexp.MustCompile(`(?m)^[\w.-]+: (?:error: [\w.-]+: )?<stdin>:(\d+):(\d+): error: (.*)`)
	verifierEnd  = regexp.MustCompile(`(?m)^[\w.-]+: .*input module (cannot be verified|is broken)`)
	backEndLine  = regexp.MustCompile(`^(?:[\w.-]+: )?(LLVM ERROR|error|warning): (?:\S+:\d+:\d+: )?(.*)`)
	inFunction   = regexp.MustCompile(`^in function (\S+) .*?\): (.*)`)
	failedPass   = regexp.MustCompile(`(?m)^In function: (.*)|on function '@(.*)'`)
	noIntrinsic  = regexp.MustCompile(`^Cannot select: intrinsic %(\S+)`)
	noSelection  = regexp.MustCompile(`^Cannot select: .*? = (?:NVPTXISD::)?(\w+)`)
	memoryPlaces = regexp.MustCompile(`0x[0-9a-f]{9,}:? ?`)
)

// IRInput is the module in which to look for what a message speaks of.
type IRInput struct {
	Module *llvmir.Module
	// Written is false when clang or opt made the module, so that its lines are not the user's.
	Written bool
	Target  document.Target
	// Locate gives the source line of an instruction in a module that was not written, or of its function for nil.
	Locate func(f llvmir.Function, instruction llvmir.Tokens) int
}

// IsSyntax reports whether the IR parser or verifier refused a module, which no other target cures.
func IsSyntax(stderr string) bool {
	return syntaxLine.MatchString(stderr) || verifierEnd.MatchString(stderr)
}

// Syntax reads a message from the IR parser or verifier, or returns nil.
func Syntax(stderr string, in IRInput) []diag.Diagnostic {
	if match := syntaxLine.FindStringSubmatch(stderr); match != nil {
		if !in.Written {
			return []diag.Diagnostic{unplaced(diag.Error, match[3])}
		}
		return []diag.Diagnostic{placed(strings.Split(in.Module.Source, "\n"), match[1], match[2], diag.Error, match[3])}
	}
	end := verifierEnd.FindStringIndex(stderr)
	if end == nil {
		return nil
	}
	// The verifier prints a complaint and then the values involved, the one at fault last.
	complaint, values, _ := strings.Cut(stderr[:end[0]], "\n")
	var culprit string
	for value := range strings.SplitSeq(values, "\n") {
		if !strings.HasPrefix(value, " ") && !strings.HasPrefix(value, "ptr ") {
			break
		}
		complaint, culprit = complaint+"\n"+value, value
	}
	return []diag.Diagnostic{in.at(unplaced(diag.Error, complaint), "", resembles(llvmir.Scan(culprit)))}
}

// resembles matches the instruction that LLVM printed as value, or a use of the global that it printed.
func resembles(value llvmir.Tokens) func(llvmir.Tokens) bool {
	spelled := value.String()
	return func(instruction llvmir.Tokens) bool {
		switch {
		case value.At(0).Text == "ptr":
			return instruction.Has(value.At(1).Text)
		case value.At(1).Text == "=":
			return instruction[0].Text == value[0].Text && instruction.At(2).Text == value.At(2).Text
		}
		return strings.HasPrefix(spelled, instruction.String())
	}
}

// BackEnd reads the other messages of opt and llc.
func BackEnd(stderr string, in IRInput) []diag.Diagnostic {
	var failedFunction string
	if match := failedPass.FindStringSubmatch(stderr); match != nil {
		failedFunction = match[1] + match[2]
	}
	var list []diag.Diagnostic
	for line := range strings.SplitSeq(beforeCrashReport(stderr), "\n") {
		if match := backEndLine.FindStringSubmatch(line); match != nil && keeps(list, severityOf(match[1])) {
			list = append(list, in.explain(severityOf(match[1]), match[2], failedFunction))
			if d := &list[len(list)-1]; match[1] == "LLVM ERROR" && internalError.MatchString(match[2]) {
				d.Message, d.Details = Crash("LLVM", stderr).Message, Details(stderr)
			} else if strings.HasPrefix(match[2], "Cannot select") {
				d.Details = Details(stderr)
			}
		}
	}
	return list
}

func (in IRInput) explain(severity diag.Severity, text, function string) diag.Diagnostic {
	var culprit string // a word of the instruction at fault
	if match := inFunction.FindStringSubmatch(text); match != nil {
		function, text = match[1], match[2]
	}
	if match := noIntrinsic.FindStringSubmatch(text); match != nil {
		culprit = "@" + match[1]
		text = fmt.Sprintf("%s is not available on %s with PTX %s", match[1], in.Target.SM, in.Target.PTX)
	} else if match := noSelection.FindStringSubmatch(text); match != nil {
		// The node for llvm.sin is fsin, and so on.
		culprit = "@llvm." + strings.TrimPrefix(match[1], "f")
		text = fmt.Sprintf("LLVM has no PTX instruction on %s for the operation %s in %s", in.Target.SM, match[1], signature.SourceName(function))
	} else if strings.HasPrefix(text, "Cannot select") {
		text = fmt.Sprintf("LLVM has no PTX instruction on %s for an operation in %s", in.Target.SM, signature.SourceName(function))
	}
	text = memoryPlaces.ReplaceAllString(strings.ReplaceAll(text, " in <stdin>", ""), "")
	return in.at(unplaced(severity, text), function, func(instruction llvmir.Tokens) bool {
		for _, token := range instruction {
			if culprit != "" && (token.Text == culprit || strings.HasPrefix(token.Text, culprit+".")) {
				return true
			}
		}
		return false
	})
}

// at places a diagnostic on the first matching instruction of a function (of any, if none is named), else on the function.
func (in IRInput) at(d diag.Diagnostic, function string, matches func(llvmir.Tokens) bool) diag.Diagnostic {
	for _, f := range in.Module.Functions {
		if function != "" && function != signature.PTXName(f) {
			continue
		}
		for _, instruction := range f.Instructions {
			if !matches(instruction) {
				continue
			}
			d.Line, d.Column = in.place(f, instruction)
			return d
		}
		if function != "" {
			d.Line, d.Column = in.place(f, nil)
		}
	}
	return d
}

func (in IRInput) place(f llvmir.Function, instruction llvmir.Tokens) (line, column int) {
	if !in.Written {
		return in.Locate(f, instruction), 0
	}
	token := f.Name
	if instruction != nil {
		token = instruction[0]
	}
	return token.Line, in.Module.Column(token)
}
