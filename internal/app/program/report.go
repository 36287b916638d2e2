package program

import (
	"cmp"
	"fmt"

	"ptxplay/emulate"
	"ptxplay/internal/app/workbench"
	"ptxplay/internal/base/diag"
)

const (
	maxFindings = 200
	maxEntries  = 10_000
	// maxAddresses bounds the cache of positions, whatever addresses host code sends.
	maxAddresses = 1 << 16
	maxShownName = 100
)

var nowhere diag.Position

// locate gives the innermost address of a stack that is in the user's files, and its position.
func (r *run) locate(stack []uint64) (uint64, diag.Position) {
	for _, address := range stack {
		at, known := r.positions[address]
		if !known {
			if all := r.built.Executable.Positions(address); len(all) > 0 {
				at = all[0]
			}
			if len(r.positions) < maxAddresses {
				r.positions[address] = at
			}
		}
		if at.Line != 0 {
			return address, at
		}
	}
	return 0, nowhere
}

// onLine ends a phrase with a position, for a message that is shown at another.
func onLine(at, from diag.Position) string {
	switch {
	case at.Line == 0:
		return ""
	case at.File != from.File:
		return fmt.Sprintf(" on line %d of %s", at.Line, cmp.Or(at.File, "the main file"))
	}
	return fmt.Sprintf(" on line %d", at.Line)
}

func shorten(name string) string {
	if runes := []rune(name); len(runes) > maxShownName {
		return string(runes[:maxShownName]) + "…"
	}
	return name
}

// findingKey is the same for repeats of one mistake.
type findingKey struct {
	kind, variant string
	at, other     diag.Position
}

// find reports a mistake of host code.
func (r *run) find(kind string, at, other diag.Position, format string, args ...any) {
	found := emulate.Finding{Kind: kind, Message: fmt.Sprintf(format, args...), Count: 1}
	r.addFinding(format, Finding{Finding: found, At: at, Other: other})
}

// addFinding merges a finding with an earlier one of its kind, place and variant.
func (r *run) addFinding(variant string, f Finding) {
	key := findingKey{f.Kind, variant, f.At, f.Other}
	if i, repeats := r.found[key]; repeats {
		r.outcome.Findings[i].Count += f.Count
	} else if len(r.found) < maxFindings {
		r.found[key], r.outcome.Findings = len(r.found), append(r.outcome.Findings, f)
	}
}

func (r *run) diagnose(severity diag.Severity, at diag.Position, format string, args ...any) {
	d := diag.Diagnostic{Severity: severity, File: at.File, Line: at.Line, Message: fmt.Sprintf(format, args...)}
	r.outcome.Diagnostics = append(r.outcome.Diagnostics, workbench.Diagnostic{Diagnostic: d})
}

func (r *run) addEntry(entry Entry) {
	if len(r.outcome.Timeline) == maxEntries {
		r.outcome.Omitted++
		return
	}
	r.outcome.Timeline = append(r.outcome.Timeline, entry)
	r.output.send(Event{Entry: &entry})
}
