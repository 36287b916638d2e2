package workbench

import (
	"context"
	"slices"

	"ptxplay/emulate"
	"ptxplay/internal/base/document"
)

// Session is a run that can be stepped. It is not safe for concurrent use.
type Session struct {
	*emulate.Session
	Build *Build

	entry  Function
	launch document.Launch
	// passStarts are the PTX lines for breakpoints on the source's breakLines.
	breakLines, passStarts []int
}

// Debug starts a session at step 0. The error is a *RequestError or ctx's.
func (b *Build) Debug(ctx context.Context, launch document.Launch, options emulate.Options) (*Session, error) {
	if failure := b.Failure(); failure != nil {
		return nil, badRequest("the program does not compile: %s", failure.Message)
	}
	entry, err := b.bind(&launch)
	if err != nil {
		return nil, err
	}
	options = b.complete(options)
	session, err := b.program.Debug(ctx, launch, options)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, entry.misfit(err)
	}
	return &Session{Session: session, Build: b, entry: entry, launch: launch}, nil
}

// Outcome puts the result of the session's last State in source terms.
func (s *Session) Outcome(result *emulate.Result) *Outcome {
	return s.Build.outcome(s.entry, s.launch, result)
}

// SourceName is the name under which a PTX function was written.
func (b *Build) SourceName(name string) string {
	if at := slices.IndexFunc(b.Functions, func(f Function) bool { return f.Name == name }); at >= 0 {
		return b.Functions[at].SourceName
	}
	return demangled(name)
}

// Findings puts findings in source terms.
func (b *Build) Findings(found []emulate.Finding) (findings []Finding) {
	for _, finding := range found {
		finding.Message = demangled(finding.Message)
		findings = append(findings, Finding{finding, b.SourceLine(finding.Line), b.SourceLine(finding.OtherLine)})
	}
	return findings
}

// NameRegions gives memory the names that it has in the source, and an argument its parameter's type too.
func (s *Session) NameRegions(regions []emulate.Region) {
	for i := range regions {
		regions[i].Name = demangled(regions[i].Name)
		if region := &regions[i]; region.Argument >= 0 {
			param := s.entry.Params[region.Argument]
			if region.Name = param.Name; region.Space == "param" && param.Kind == Scalar && param.Type.Size() == region.Size {
				region.Type = string(param.Type)
			}
		}
	}
}

// SetBreakpoints turns each source line into the instructions that start its passes.
func (s *Session) SetBreakpoints(breakpoints document.Breakpoints) {
	// Every step brings its breakpoints, and nearly always the same ones.
	if !slices.Equal(breakpoints.Source, s.breakLines) {
		s.breakLines, s.passStarts = breakpoints.Source, breakpoints.Source
		if !s.Build.isSource {
			var lines []emulate.Position
			for _, line := range breakpoints.Source {
				lines = append(lines, emulate.Position{Line: line})
			}
			s.passStarts = s.PassStarts(lines, s.Build.places)
		}
	}
	s.Breakpoints = slices.Concat(breakpoints.PTX, s.passStarts)
}
