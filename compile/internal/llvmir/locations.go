package llvmir

import (
	"fmt"
	"slices"
	"strings"
)

// WithLocations returns the source with debug information that places each instruction on its own line of a file
// of the given name. It replaces any that the source has, which speaks of some other file.
// With atoms, which older versions of LLVM cannot read, each copy that unrolling makes of an instruction gets its own .loc.
func (m *Module) WithLocations(file string, atoms bool) string {
	next := m.UnusedNumber()
	var nodes strings.Builder
	node := func(format string, args ...any) int {
		fmt.Fprintf(&nodes, "!%d = %s\n", next, fmt.Sprintf(format, args...))
		next++
		return next - 1
	}
	fileID := node(`!DIFile(filename: %q, directory: "")`, file)
	unit := node(`distinct !DICompileUnit(language: DW_LANG_C, file: !%d, emissionKind: DebugDirectivesOnly)`, fileID)
	signature := node(`!DISubroutineType(types: !{})`)
	version := node(`!{i32 2, !"Debug Info Version", i32 3}`)
	definition := fmt.Sprintf(`name: "f", file: !%d, type: !%d, spFlags: DISPFlagDefinition, unit: !%d`, fileID, signature, unit)
	if atoms {
		definition += ", keyInstructions: true"
	}

	var edits []edit
	for _, f := range m.Functions {
		scope := node(`distinct !DISubprogram(line: %d, scopeLine: %[1]d, %s)`, f.Line(), definition)
		// Attachments come last in the header, so this one goes just before the brace.
		edits = append(edits, edit{f.open.Offset, f.open.Offset, fmt.Sprintf(" !dbg !%d ", scope)})
		for _, instruction := range f.Instructions {
			if slices.ContainsFunc(instruction, isDebugIntrinsic) {
				edits = append(edits, replace(instruction, ""))
				continue
			}
			end := instruction[len(instruction)-1].end()
			location := fmt.Sprintf("line: %d, scope: !%d", instruction[0].Line, scope)
			if atoms {
				location += fmt.Sprintf(", atomGroup: %d, atomRank: 1", len(edits))
			}
			edits = append(edits, edit{end, end, ", !dbg !DILocation(" + location + ") "})
		}
	}
	// LLVM appends to named metadata that is defined twice.
	return apply(m.Source, append(edits, m.debugInfoRemovals()...)) +
		fmt.Sprintf("\n%s!llvm.dbg.cu = !{!%d}\n!llvm.module.flags = !{!%d}\n", &nodes, unit, version)
}

// WithoutDebugInfo returns the module with no debug information, and every line where it was.
func (m *Module) WithoutDebugInfo() *Module {
	e := m.Edit()
	for _, call := range m.Calls() {
		if isDebugIntrinsic(call.Callee) {
			e.Replace(call.Instruction, "")
		}
	}
	for _, removal := range m.debugInfoRemovals() {
		removal.text += strings.Repeat("\n", strings.Count(m.Source[removal.start:removal.end], "\n"))
		e.edits = append(e.edits, removal)
	}
	return e.Done()
}

func isDebugIntrinsic(t Token) bool {
	return t.Kind == Global && strings.HasPrefix(t.Name(), "llvm.dbg.")
}

func (m *Module) debugInfoRemovals() []edit {
	ts := m.Tokens
	var edits []edit
	for i := 0; i < len(ts); {
		start, end, text := i, i+1, ""
		switch token := ts[i]; {
		case isDebugRecord(token):
			end = ts.Skip(i + 1)
		case strings.HasPrefix(token.Text, "!DI") && ts.At(i+1).Text == "(":
			// Other nodes, such as a loop's, may refer to this one, so something must stay in its place.
			end, text = ts.Skip(i+1), `!{!""}`
		case token.Text == "!dbg" || token.Text == "!DIAssignID":
			end = endOfNode(ts, i+1)
			if ts.At(i-1).Text == "," {
				start--
			}
		case token.Text == "!llvm.dbg.cu":
			end = endOfNode(ts, i+2)
		case token.Text == `!"Debug Info Version"`:
			text = `!"Replaced Debug Info Version"` // a module flag may not be set twice
		default:
			i++
			continue
		}
		edits = append(edits, replace(ts[start:end], text))
		i = end
	}
	return edits
}

// endOfNode returns the index after the reference or the literal node at i.
func endOfNode(ts Tokens, i int) int {
	if first := ts.At(i).Text; first == "!" || strings.HasPrefix(first, "!DI") {
		return ts.Skip(i + 1)
	}
	return ts.Skip(i)
}

// WithDirectivesOnly returns the source with its debug information set to give .loc directives and no DWARF.
func (m *Module) WithDirectivesOnly() string {
	var edits []edit
	for i, token := range m.Tokens {
		if token.Text == "FullDebug" && m.Tokens.At(i-1).Text == "emissionKind:" {
			edits = append(edits, replace(m.Tokens[i:i+1], "DebugDirectivesOnly"))
		}
	}
	return apply(m.Source, edits)
}
