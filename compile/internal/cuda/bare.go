package cuda

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
)

// A role is what a top-level piece of source is, as far as its tokens tell.
type role int

const (
	// fileScope cannot be inside a function: a function, a namespace, a device variable.
	fileScope role = iota
	// typeOnly may be anywhere and has no value.
	typeOnly
	declaration
	control
	expression
)

type piece struct {
	ctext.Tokens
	role role
}

func words(list string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(strings.Fields(list), "|") + `)$`)
}

var (
	fileScopeWord = words(`__device__ __global__ __host__ __constant__ namespace template extern operator`)
	typeOnlyWord  = words(`struct class union enum typedef using static_assert _Static_assert ;`)
	controlWord   = words(`if else for while do switch return asm __asm__ __asm \{`)
	definingWord  = words(`__attribute__ struct class union enum typedef using static_assert`)
	constantWord  = words(`const constexpr static`)
	prefixWord    = words(`sizeof alignof not compl \w+_cast`)
)

// WrapBare puts a function around the statements that end a source, if it has any outside a function. The function
// returns the last value. Every token keeps its line and column.
func WrapBare(source string, tokens ctext.Tokens, name string) (string, bool) {
	body := split(tokens)
	alone := true
	for i, p := range slices.Backward(body) {
		if p.role == fileScope {
			body, alone = body[i+1:], false
			break
		}
	}
	for len(body) > 0 && body[0].role == typeOnly {
		body = body[1:]
	}
	for len(body) > 0 && body[len(body)-1].Tokens[0].Text == ";" {
		body = body[:len(body)-1]
	}
	if !slices.ContainsFunc(body, func(p piece) bool { return p.executes(alone) }) || !alone && slices.ContainsFunc(body, piece.isHosts) {
		return source, false
	}

	first, last := body[0].Tokens[0], body[len(body)-1]
	var out strings.Builder
	done := 0
	insert := func(before ctext.Token, text string) {
		fmt.Fprintf(&out, "%s\n#line %d\n%s\n#line %[2]d\n%[4]*[5]s", source[done:before.Offset], before.Line, text, before.ByteColumn-1, "")
		done = before.Offset
	}
	// Statements are there to be looked at, so an unused value is no mistake.
	insert(first, `_Pragma("clang diagnostic ignored \"-Wunused-value\"") _Pragma("clang diagnostic ignored \"-Wreturn-type-c-linkage\"") `+
		`extern "C" __attribute__((device)) auto `+name+"() {")
	var ending string
	switch variable := last.variable(); {
	case last.role == expression:
		insert(last.Tokens[0], "return")
	case last.role == declaration && variable != "":
		ending = "return " + variable + ";"
	}
	end := last.At(len(last.Tokens) - 1)
	fmt.Fprintf(&out, "%s\n\n#line %d\n%*s;%s}\n", source[done:], end.Line, end.ByteColumn-1+len(end.Text), "", ending)
	return out.String(), true
}

// isHosts reports whether a piece launches a kernel or copies for one.
func (p piece) isHosts() bool {
	mentioned := usageOf(p.Tokens).words
	return mentioned[launchMark] || mentioned["cudaMalloc"] || mentioned["cudaMemcpy"]
}

// executes reports whether a piece makes sense only in a function. alone says that the source has none.
func (p piece) executes(alone bool) bool {
	if p.role != declaration {
		return p.role != typeOnly
	}
	equals := slices.IndexFunc(p.Tokens, func(t ctext.Token) bool { return t.Text == "=" })
	for i, token := range p.Tokens {
		isCall := token.IsWord() && p.At(i+1).Text == "(" && !prefixWord.MatchString(token.Text)
		isBuiltin := strings.HasPrefix(token.Text, "__nvvm_") || alone && strings.HasPrefix(token.Text, "__builtin_")
		if isCall && (isBuiltin || 0 <= equals && equals < i && !constantWord.MatchString(p.Tokens[0].Text)) {
			return true
		}
	}
	return false
}

// variable is the last name that a declaration declares, or "" if that is an array.
func (p piece) variable() string {
	var name string
	inInitialiser, angles := false, 0
	for i := 0; i < len(p.Tokens); i = p.Skip(i) {
		switch token := p.Tokens[i]; {
		case token.Text == "<" && p.At(i-1).IsWord():
			angles++
		case token.Text == ">" && angles > 0:
			angles--
		case token.Text == "," && angles == 0:
			inInitialiser = false
		case inInitialiser:
		case token.Text == "=":
			inInitialiser = true
		case token.Text == "[":
			name = ""
		case token.IsWord():
			name = token.Text
		}
	}
	return name
}

// split cuts the code at each top-level semicolon, and after each function body or block.
func split(tokens ctext.Tokens) []piece {
	macros := fileScopeMacros(tokens)
	code := tokens.Code()
	var pieces []piece
	for start := 0; start < len(code); {
		p := piece{role: roleOf(code[start:])}
		end, assigns, hasParameters := start, false, false
		for ended := false; !ended && end < len(code); end = code.Skip(end) {
			switch text := code[end].Text; {
			case macros[text] || fileScopeWord.MatchString(text):
				p.role = fileScope
			case text == "=" && p.role != fileScope:
				assigns = true
			case text == "(":
				hasParameters = true
				ended = end == start+1 && macros[code[start].Text]
			case text == "{":
				if hasParameters && !assigns && p.role != control && code[start].Text != "[" {
					p.role = fileScope
				}
				ended = p.role == control || p.role == fileScope
			case text == ";":
				ended = true
			case text == "}" || text == ")":
				p.role = fileScope // unbalanced, which clang explains best on the text as it is
			}
		}
		p.Tokens = code[start:end]
		pieces, start = append(pieces, p), end
	}
	return pieces
}

// fileScopeMacros are the macros that seem to expand to definitions, to their qualifiers or to host code.
func fileScopeMacros(tokens ctext.Tokens) map[string]bool {
	macros := map[string]bool{}
	var name string
	for i, token := range tokens {
		switch {
		case token.Directive == 0 || token.Directive != tokens.At(i-1).Directive:
			name = ""
		case tokens.At(i-1).Text == "define":
			name = token.Text
		case name != "" && (macros[token.Text] || fileScopeWord.MatchString(token.Text) || definingWord.MatchString(token.Text)):
			macros[name] = true
		case name != "" && tokens.LaunchAt(i):
			macros[name] = true
		}
	}
	return macros
}

// roleOf judges a piece by its start. A declaration starts with a type and then a name.
func roleOf(ts ctext.Tokens) role {
	switch first := ts[0]; {
	case typeOnlyWord.MatchString(first.Text):
		return typeOnly
	case controlWord.MatchString(first.Text):
		return control
	case first.Text == "__attribute__" || first.Text == "decltype" || first.Text == "[" && ts.At(1).Text == "[":
		return declaration
	case !first.IsWord() || prefixWord.MatchString(first.Text):
		return expression
	}
	i := 1
	for ts.At(i).Text == ":" && ts.At(i+1).Text == ":" {
		i += 3
	}
	if ts.At(i).Text == "<" {
		for i < len(ts) && ts[i].Text != ">" && ts[i].Text != ";" {
			i++
		}
		if ts.At(i).Text != ">" {
			return expression
		}
		i++
	}
	name := i
	for ts.At(name).Text == "*" || ts.At(name).Text == "&" {
		name++
	}
	// "a * b" multiplies, and "T * b = c" declares.
	follower := ts.At(name + 1)
	if ts.At(name).IsWord() && (name == i || builtinType.MatchString(ts[0].Text) || follower.IsWord() || follower.Text == "=" && ts.At(name+2).Text != "=") {
		return declaration
	}
	return expression
}

var builtinType = words(`void bool char short int long unsigned signed float double auto __fp16 __bf16 \w+_t`)
