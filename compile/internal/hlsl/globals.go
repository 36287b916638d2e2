package hlsl

import (
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/signature"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

// A global is a name that a source declares outside any function or type.
type global struct {
	name ctext.Token
	// declaration holds the tokens before the name.
	declaration ctext.Tokens
}

// globalsOf also lists the words of a type after its first, which no name can equal.
func globalsOf(tokens ctext.Tokens) []global {
	var globals []global
	code, start := tokens.Code(), 0
	for i := 0; i < len(code); {
		before := code.At(i - 1)
		if code[i].IsWord() && (before.IsWord() || before.Text == "," || before.Text == ">") {
			globals = append(globals, global{code[i], code[start:i]})
		}
		text := code[i].Text
		if text == "{" && code[start].Text == "namespace" {
			i++
		} else {
			i = code.Skip(i)
		}
		if text == ";" || text == "}" || text == "{" && before.Text != "=" {
			start = i
		}
	}
	return globals
}

var uniform = regexp.MustCompile(`(?m)^@(\w+) = external .*addrspace\(2\) `)

// Uniforms returns an error for each global variable of clang's IR that would live in a constant buffer.
func Uniforms(ir, source string, tokens ctext.Tokens) []diag.Diagnostic {
	matches := uniform.FindAllStringSubmatch(ir, maxRefusals)
	if matches == nil {
		return nil
	}
	globals := globalsOf(tokens)
	var list []diag.Diagnostic
	var valued []global
	for _, match := range matches {
		name := signature.SourceName(match[1])
		// A macro may hide the declaration, and then the first mention must do.
		at := tokens.At(slices.IndexFunc(tokens, func(t ctext.Token) bool { return t.Text == name }))
		if i := slices.IndexFunc(globals, func(g global) bool { return g.name.Text == name && !g.says("static") }); i >= 0 {
			at = globals[i].name
			if initialiser.MatchString(source[at.Offset+len(name):]) && !globals[i].says("extern") {
				valued = append(valued, globals[i])
			}
		}
		at.Text = name
		list = append(list, refusal(at, "resources", "a global variable, even a const one, is part of a constant buffer unless it is static"))
	}
	slices.SortStableFunc(list, func(a, b diag.Diagnostic) int { return a.Line - b.Line })
	if valued != nil {
		slices.SortFunc(valued, func(a, b global) int { return a.name.Offset - b.name.Offset })
		first := slices.IndexFunc(list, func(d diag.Diagnostic) bool { return d.Line == valued[0].name.Line })
		list[first].Fix = &diag.Fix{Label: "Add static", Patch: document.Patch{Source: new(withStatic(source, valued))}}
	}
	return list
}

// initialiser follows a name. Without one, a static variable would quietly be zero.
var initialiser = regexp.MustCompile(`^\s*(?:\[[^\]]*\]\s*)*=`)

func (g global) says(word string) bool {
	return slices.ContainsFunc(g.declaration, func(t ctext.Token) bool { return t.Text == word })
}

func withStatic(source string, globals []global) string {
	var out strings.Builder
	done := 0
	for _, g := range slices.CompactFunc(globals, func(a, b global) bool { return a.declaration[0] == b.declaration[0] }) {
		start := g.declaration[0].Offset
		out.WriteString(source[done:start] + "static ")
		done = start
	}
	return out.String() + source[done:]
}
