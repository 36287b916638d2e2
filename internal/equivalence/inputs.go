package equivalence

import (
	"encoding/base64"
	"iter"
	"math/rand/v2"
	"slices"

	"ptxplay/internal/document"
	"ptxplay/internal/number"
	"ptxplay/internal/workbench"
)

const (
	maxExhaustiveBits = 16
	maxEdgeInputs     = 1 << 17
	// edgeSamples stands in for the pairings where there are too many.
	edgeSamples   = 1 << 10
	maxInputBytes = 1 << 18
)

// variable is a field of an argument that the check varies.
type variable struct {
	field
	argument int
	// values are the type's edges, which number edges, and then the program's constants.
	values []uint64
	edges  int
}

func (v *variable) edge(random *rand.Rand) uint64 { return v.values[random.IntN(len(v.values))] }

// space is the inputs that a launch can have.
type space struct {
	launch    document.Launch
	given     [][]byte
	fields    [][]field
	variables []variable
	// kept lists the arguments that stay as given.
	kept []int
	// shortest is the number of elements in the shortest buffer, or 0 with no buffers.
	shortest int
}

func isMemory(argument document.Argument) bool {
	return argument.Buffer != nil || argument.Surface != nil
}

func newSpace(first *Side, launch document.Launch, constants []uint64) (*space, error) {
	s := &space{launch: launch, given: first.batch.Given, fields: slices.Clone(first.params)}
	if size := len(slices.Concat(s.given...)); size > maxInputBytes {
		return nil, refusal("the arguments have %d bytes, and a check varies at most %d KiB; give smaller buffers", size, maxInputBytes>>10)
	}
	largest := -1
	for i, argument := range launch.Args {
		typ, param := number.Type(argument.Type), first.Function.Params[i]
		if isMemory(argument) {
			s.fields[i], largest = elements(typ, len(s.given[i])), max(largest, len(s.given[i]))
			if count := len(s.fields[i]); s.shortest == 0 || count < s.shortest {
				s.shortest = max(count, 1)
			}
		} else if typ.IsFloat() && first.doc.Language == document.PTX && param.Kind == workbench.Scalar {
			// PTX's .b32 may be anything, and the argument's type is all that says what.
			s.fields[i] = elements(typ, param.Size)
		}
	}
	known := map[field]variable{}
	for i, argument := range launch.Args {
		kind := first.Function.Params[i].Kind
		if !isMemory(argument) && (kind == workbench.Buffer || kind == workbench.Scalar && looksLikeCount(s.fields[i][0], s.given[i], largest)) {
			s.kept = append(s.kept, i)
			continue
		}
		for _, f := range s.fields[i] {
			s.variables = append(s.variables, newVariable(f, i, constants, known))
		}
	}
	return s, nil
}

// looksLikeCount holds for an integer that could be a length, a stride or an index in a buffer of some bytes.
func looksLikeCount(f field, given []byte, bufferBytes int) bool {
	return bufferBytes >= 0 && f.float == nil && f.width >= 16 && f.read(given) <= uint64(bufferBytes)
}

func newVariable(f field, argument int, constants []uint64, known map[field]variable) variable {
	kind := f
	kind.offset = 0
	v, found := known[kind]
	if !found {
		edges := edgesOf(f)
		v = variable{values: withConstants(f, edges, constants), edges: len(edges)}
		known[kind] = v
	}
	v.field, v.argument = f, argument
	return v
}

func (s *space) bits() (total int) {
	for _, v := range s.variables {
		total += v.width
	}
	return total
}

// inputs gives a value for each variable, in one slice that it reuses.
func (s *space) inputs(options Options) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		values := make([]uint64, len(s.variables))
		emit := func() bool { return yield(values) }
		if s.bits() <= maxExhaustiveBits {
			s.everyInput(values, emit)
			return
		}
		for i, v := range s.variables {
			values[i] = v.read(s.given[v.argument])
		}
		random := rand.New(rand.NewPCG(options.Seed, 0)) //nolint:gosec // The inputs must be repeatable.
		_ = emit() && s.edgeInputs(values, random, emit) && s.randomInputs(values, random, options.Random, emit)
	}
}

func (s *space) everyInput(values []uint64, emit func() bool) {
	for all := range uint64(1) << s.bits() {
		for i, v := range s.variables {
			values[i], all = all&v.mask(), all>>v.width
		}
		if !emit() {
			return
		}
	}
}

// edgeInputs gives every combination of edges, or else every pairing, or else a sample.
func (s *space) edgeInputs(values []uint64, random *rand.Rand, emit func() bool) bool {
	combinations, plainCombinations, pairings, sum := 1, 1, 0, 0
	for _, v := range s.variables {
		combinations = min(combinations*len(v.values), maxEdgeInputs+1)
		plainCombinations = min(plainCombinations*v.edges, maxEdgeInputs+1)
		pairings, sum = pairings+sum*len(v.values), sum+len(v.values)
	}
	if combinations <= maxEdgeInputs {
		return s.combine(values, 0, func(v variable) []uint64 { return v.values }, emit)
	}
	if plainCombinations <= maxEdgeInputs && !s.combine(values, 0, func(v variable) []uint64 { return v.values[:v.edges] }, emit) {
		return false
	}
	if pairings <= maxEdgeInputs && s.shortest == 0 {
		return s.pair(values, random, emit)
	}
	for range edgeSamples {
		if s.scatterEdges(values, random); !emit() {
			return false
		}
	}
	return true
}

func (s *space) combine(values []uint64, at int, choices func(variable) []uint64, emit func() bool) bool {
	if at == len(values) {
		return emit()
	}
	for _, values[at] = range choices(s.variables[at]) {
		if !s.combine(values, at+1, choices, emit) {
			return false
		}
	}
	return true
}

func (s *space) pair(values []uint64, random *rand.Rand, emit func() bool) bool {
	for j, second := range s.variables {
		for i, first := range s.variables[:j] {
			for n := range len(first.values) * len(second.values) {
				s.scatterEdges(values, random)
				if values[i], values[j] = first.values[n/len(second.values)], second.values[n%len(second.values)]; !emit() {
					return false
				}
			}
		}
	}
	return true
}

func (s *space) scatterEdges(values []uint64, random *rand.Rand) {
	for i := range values {
		values[i] = s.variables[i].edge(random)
	}
}

func (s *space) randomInputs(values []uint64, random *rand.Rand, count int, emit func() bool) bool {
	for n := range count {
		// Among many elements, one wild index or one NaN would spoil nearly every run, so every other run has none.
		tame := s.shortest > 0 && n%2 == 0
		for i := range values {
			switch v := &s.variables[i]; {
			case !tame:
				values[i] = v.draw(random, values[max(i-1, 0)])
			case v.float != nil:
				values[i] = drawFloat(v.float, random, random.Uint64())
			default:
				values[i] = random.Uint64N(uint64(s.shortest))
			}
		}
		if !emit() {
			return false
		}
	}
	return true
}

// blank gives an input with the kept arguments, and zeros for the rest and for padding.
func (s *space) blank() [][]byte {
	input := make([][]byte, len(s.given))
	for i, data := range s.given {
		if input[i] = make([]byte, len(data)); slices.Contains(s.kept, i) {
			copy(input[i], data)
		}
	}
	return input
}

// launchOf spells an input as a document does.
func (s *space) launchOf(input [][]byte) document.Launch {
	launch := s.launch
	launch.Args = slices.Clone(launch.Args)
	for i, data := range input {
		var values []string
		for _, f := range s.fields[i] {
			values = append(values, f.spell(f.read(data)))
		}
		switch argument := &launch.Args[i]; {
		case slices.Contains(s.kept, i), len(values) == 0:
		case argument.Buffer != nil:
			argument.Buffer = &document.Buffer{Values: values}
		case argument.Surface != nil:
			argument.Surface = new(*argument.Surface)
			argument.Surface.Values, argument.Surface.Base64 = values, ""
		case argument.Type == "bytes" || len(values) > 1:
			*argument = document.Argument{Type: "bytes", Base64: base64.StdEncoding.EncodeToString(data)}
		default:
			*argument = document.Argument{Type: string(s.fields[i][0].typ), Value: values[0]}
		}
	}
	return launch
}
