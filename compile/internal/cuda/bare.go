package cuda

import (
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
)

var (
	deviceWord = words(`__device__ __constant__ __global__ constexpr`)
	kernelWord = words(`__global__`)
	// placedWord gives a variable a place of its own, which is not the host's memory.
	placedWord = words(`__shared__ __managed__ __attribute__`)
)

// A script is a source with statements outside any function.
type script struct {
	pieces []piece
	// The tail follows the last function, and the earlier statements must be moved to its start. Both index pieces.
	earlier, tail []int
	// variables are those that the statements declare, but for the constants that stay where they are.
	variables map[string]bool
}

// WrapBare puts a function around the statements that a source has outside any. The function returns the last value.
// Every token keeps its line and column.
func WrapBare(source string, tokens ctext.Tokens, name string) (string, bool) {
	s := &script{pieces: split(tokens), variables: map[string]bool{}}
	s.findTail()
	hasHostCode := slices.ContainsFunc(s.pieces, piece.isHostFunction)
	if !hasHostCode {
		s.findEarlier(conditionalAt(tokens))
	}
	users := s.users()
	if !s.runs(hasHostCode, len(users) > 0) {
		return source, false
	}
	e := &editor{text: []byte(source)}
	s.share(e, users)
	s.wrap(e, name)
	return e.String(), true
}

func (s *script) findTail() {
	for i, p := range s.pieces {
		switch {
		case p.role == fileScope:
			s.tail = nil
		case p.role != typeOnly || s.tail != nil && p.Tokens[0].Text != ";":
			s.tail = append(s.tail, i)
		}
	}
	for _, i := range s.tail {
		s.declare(s.pieces[i])
	}
}

// findEarlier leaves what is under an #if where it is, since elsewhere it would escape the condition.
func (s *script) findEarlier(isConditional func(ctext.Token) bool) {
	for i, p := range s.pieces {
		if s.tail != nil && i == s.tail[0] {
			break
		}
		stays := p.role == declaration && (p.has(placedWord) || p.isConstant() && !s.readsVariable(p) && !p.executes(false))
		if p.role != fileScope && p.role != typeOnly && !stays && !isConditional(p.Tokens[0]) {
			s.earlier = append(s.earlier, i)
			s.declare(p)
		}
	}
}

func conditionalAt(tokens ctext.Tokens) func(ctext.Token) bool {
	inside, depth := map[int]bool{}, 0
	for i, token := range tokens {
		switch isDirective := token.Directive != 0 && tokens.At(i-1).Text == "#"; {
		case isDirective && strings.HasPrefix(token.Text, "if"):
			depth++
		case isDirective && token.Text == "endif":
			depth--
		case depth > 0:
			inside[token.Offset] = true
		}
	}
	return func(token ctext.Token) bool { return inside[token.Offset] }
}

func (s *script) statements() []int { return slices.Concat(s.earlier, s.tail) }

// runs reports whether the statements make sense only in a function. In a CUDA file, variables may also be the host's.
func (s *script) runs(hasHostCode, areUsed bool) bool {
	alone := !slices.ContainsFunc(s.pieces, func(p piece) bool { return p.role == fileScope })
	isFile := hasHostCode || slices.ContainsFunc(s.pieces, func(p piece) bool { return p.has(kernelWord) })
	runs := areUsed && !isFile
	for at, i := range s.statements() {
		p := s.pieces[i]
		if !alone && p.isHosts() {
			return false
		}
		computes := p.role == declaration && (alone && p.initialises() || !isFile && s.readsVariable(p))
		mayExecute := !isFile || at >= len(s.earlier)
		runs = runs || computes || mayExecute && p.executes(alone)
	}
	return runs
}

func (s *script) wrap(e *editor, name string) {
	statements := s.statements()
	last := s.pieces[statements[len(statements)-1]]
	// Statements are there to be looked at, so an unused value is no mistake.
	opening := `_Pragma("clang diagnostic ignored \"-Wunused-value\"") _Pragma("clang diagnostic ignored \"-Wreturn-type-c-linkage\"") ` +
		`extern "C" __attribute__((device)) auto ` + name + "() {"
	var returning, ending string
	if declared := last.declarators(); last.role == expression {
		returning = "return"
	} else if len(declared) > 0 && !declared[len(declared)-1].isArray {
		ending = "return " + declared[len(declared)-1].name.Text + ";"
	}
	var moved strings.Builder
	for _, i := range s.earlier {
		if i == statements[len(statements)-1] {
			moved.WriteString(returning)
		}
		moved.WriteString(e.cut(s.pieces[i]))
	}
	opening = fmt.Sprintf("\n#line %d\n%s%s", s.pieces[statements[0]].Tokens[0].Line, opening, &moved)
	if s.tail == nil {
		e.ending = opening
	} else {
		e.insert(s.pieces[s.tail[0]].Tokens[0], opening)
		e.insert(last.Tokens[0], returning)
	}
	end := last.At(len(last.Tokens) - 1)
	end.ByteColumn += len(end.Text)
	e.ending += placeOf(end) + ";" + ending + "}\n"
}

// isHostFunction also holds for what may hide one, such as a namespace or a macro.
func (p piece) isHostFunction() bool {
	if p.role == fileScope {
		return !p.has(deviceWord)
	}
	return p.isPrototype()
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
