package compile

import (
	"slices"
	"strings"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/hlsl"
	"ptxplay/compile/internal/linemap"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/signature"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/sandbox"
)

func (j *job) result(plain, twin build) *Result {
	if result := j.overLimit(plain); result != nil {
		return result
	}
	located := twin.ir()
	if len(twin.aboutMaths) == len(plain.aboutMaths) {
		plain.aboutMaths = twin.aboutMaths // which have lines
	}
	result := &Result{
		Status:      StatusCompileError,
		Target:      j.settings.Target,
		Commands:    j.commands(plain),
		Diagnostics: slices.Concat(plain.refused, j.diagnostics(plain, located), plain.aboutMaths, j.notes),
	}
	if plain.ir().Source != j.source {
		result.IR = plain.ir().Source
	}
	if j.bare {
		result.Entry = bareName
	}
	if !plain.succeeded() {
		if !diag.HasErrors(result.Diagnostics) {
			result.Diagnostics = append(result.Diagnostics, message.Crash(plain.last().tool, plain.last().Stderr))
		}
		return result
	}

	result.Status, result.PTX, result.Target.PTX = StatusOK, plain.last().Stdout, plain.version
	if twin.succeeded() {
		result.Lines, result.Places = linemap.Build(result.PTX, twin.last().Stdout, cuda.SourceName)
		j.dropForeignLines(result.Lines)
	} else {
		result.Lines = make([]int, strings.Count(result.PTX, "\n")+1)
		result.Diagnostics = append(result.Diagnostics, Diagnostic{Severity: diag.Note,
			Message: "the PTX is not linked to source lines, because compiling with line information failed or met a limit"})
	}
	if j.module != nil {
		result.Signatures = signature.OfIR(j.module, plain.final)
	} else {
		result.Signatures = signature.OfCUDA(plain.final, located)
	}
	result.Variables = signature.Variables(plain.final, located, twin.last().Stderr)
	if j.module == nil {
		result.Variables.Returns = map[string][]int{"": j.tokens.LinesWith("return")}
	}
	result.setLinkedApart()
	if j.language == document.HLSL {
		j.spellDirections(result.Signatures)
	}
	return result
}

// spellDirections restores HLSL's out and inout, which debug information shows as references.
func (j *job) spellDirections(signatures []Signature) {
	for _, s := range signatures {
		for i, p := range s.Params {
			if typ, _, isReference := strings.Cut(p.SourceType, "&"); isReference {
				s.Params[i].SourceType = hlsl.Direction(j.tokens, s.Line, p.Name) + " " + typ
			}
		}
	}
}

// dropForeignLines clears the lines that a #line directive has moved past the source's end.
func (j *job) dropForeignLines(lines []int) {
	last := strings.Count(j.source, "\n") + 1
	for i, line := range lines {
		if line > last {
			lines[i] = 0
		}
	}
}

// overLimit is the result of a build that met a limit, or nil.
func (j *job) overLimit(b build) *Result {
	switch last := b.last(); {
	case last.Ending == sandbox.TooMuchCPU:
		return j.overTime()
	case last.Ending == sandbox.TooMuchOutput:
		return refusal(StatusLimit, j.settings.Target, "%s printed more than the limit of %d bytes; simplify the source", last.tool, j.limits.Output)
	case last.Ending == sandbox.Crashed && message.OutOfMemory(last.Stderr):
		return refusal(StatusLimit, j.settings.Target, "%s needed more memory than the limit of %d MiB; simplify the source", last.tool, j.limits.Memory>>20)
	}
	return nil
}

// diagnostics reads every stage's messages. located is the twin's IR, which knows the lines of generated code.
func (j *job) diagnostics(b build, located *llvmir.Module) []Diagnostic {
	target := j.settingsOf(b.variant).Target
	var list []Diagnostic
	for i, s := range b.stages {
		if s.Stderr == "" {
			continue
		}
		if s.tool == frontEnd {
			messages := slices.DeleteFunc(message.Clang(s.Stderr, j.source, target), j.isAboutOurDeclaration)
			if j.language == document.CUDA {
				messages = j.aboutDeviceSide(slices.DeleteFunc(messages, j.isUsedOnlyByHost))
			} else {
				j.suggestNames(messages)
			}
			list = append(list, messages...)
			continue
		}
		input := message.IRInput{Module: s.input, Written: true, Target: target}
		if i > 0 {
			input.Module, input.Written, input.Locate = located, false, located.Locator(cuda.SourceName)
		}
		messages := message.Syntax(s.Stderr, input)
		if messages == nil {
			messages = message.BackEnd(s.Stderr, input)
		}
		for _, d := range messages {
			if input.Written {
				d.Line, d.Column = s.input.Origin(d.Line, d.Column)
			}
			list = append(list, d)
		}
	}
	return list
}

// higherVersionMayCure reports whether a build failed in a way that can depend on the PTX version.
func (j *job) higherVersionMayCure(b build) bool {
	if b.err != nil || b.succeeded() || j.overLimit(b) != nil {
		return false
	}
	last := b.last()
	if last.tool == frontEnd {
		return slices.ContainsFunc(message.Clang(last.Stderr, j.source, j.settings.Target), func(d Diagnostic) bool {
			return d.Needs.PTX != "" && d.Needs.SM == ""
		})
	}
	return last.tool == backEnd && !message.IsSyntax(last.Stderr)
}
