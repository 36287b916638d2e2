package compile

import (
	"slices"
	"strings"

	"ptxplay/compile/internal/linemap"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/signature"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/sandbox"
)

func (p *pipeline) result(plain, twin build) *Result {
	if result := p.overLimit(plain); result != nil {
		return result
	}
	located := twin.ir()
	if len(twin.aboutMaths) == len(plain.aboutMaths) {
		plain.aboutMaths = twin.aboutMaths // which have lines
	}
	result := &Result{
		Status:      StatusCompileError,
		Target:      p.settings.Target,
		Commands:    p.commands(plain),
		Diagnostics: slices.Concat(plain.refused, p.diagnostics(plain, located), plain.aboutMaths, p.front.outline().notes),
	}
	if plain.ir().Source != p.source {
		result.IR = plain.ir().Source
	}
	if p.front.outline().bare {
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
		result.Lines, result.Places = linemap.Build(result.PTX, twin.last().Stdout, p.files.Line)
		p.dropForeignLines(result.Lines)
	} else {
		result.Lines = make([]int, strings.Count(result.PTX, "\n")+1)
		result.Diagnostics = append(result.Diagnostics, Diagnostic{Severity: diag.Note,
			Message: "the PTX is not linked to source lines, because compiling with line information failed or met a limit"})
	}
	result.Variables = signature.Variables(plain.final, located, twin.last().Stderr)
	return result
}

// dropForeignLines clears the lines that a #line directive has moved past the source's end.
func (p *pipeline) dropForeignLines(lines []int) {
	last := strings.Count(p.source, "\n") + 1
	for i, line := range lines {
		if line > last {
			lines[i] = 0
		}
	}
}

// overLimit is the result of a build that met a limit, or nil.
func (p *pipeline) overLimit(b build) *Result {
	switch last := b.last(); {
	case last.Ending == sandbox.TooMuchCPU:
		return p.overTime()
	case last.Ending == sandbox.TooMuchOutput:
		return refusal(StatusLimit, p.settings.Target,
			"%s printed more than the limit of %d bytes; simplify the source", last.tool, p.limits.Output)
	case last.Ending == sandbox.Crashed && message.OutOfMemory(last.Stderr):
		return refusal(StatusLimit, p.settings.Target,
			"%s needed more memory than the limit of %d MiB; simplify the source", last.tool, p.limits.Memory>>20)
	}
	return nil
}

// diagnostics reads every stage's messages. located is the twin's IR, which knows the lines of generated code.
func (p *pipeline) diagnostics(b build, located *llvmir.Module) []Diagnostic {
	target := p.settingsOf(b.variant).Target
	var list []Diagnostic
	for i, s := range b.stages {
		if s.Stderr == "" {
			continue
		}
		if s.tool == clangTool {
			list = append(list, p.front.messages(s.Stderr, target)...)
			continue
		}
		input := message.IRInput{Module: s.input, Written: true, Target: target}
		if i > 0 {
			input.Module, input.Written, input.Locate = located, false, located.Locator(p.files.Line)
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
