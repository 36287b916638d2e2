package nvcc

import (
	"slices"
	"strconv"
	"strings"

	"ptxplay/compile/internal/ctext"
)

// nvcc lowers device code to plain C on its way to PTX, with mangled names for symbols and the source's for parameters.
// Its declarations have a few regular forms, which this file reads.

// A declaration is a name with its type, such as "const float *a" or "float (*rows)[4]".
type declaration struct {
	name string
	// base is the type's name: the words of a number type, a typedef or a struct's tag.
	base              string
	isConst, restrict bool
	pointers          int
	// dimensions are those of the array or, if pointsToArray, of the array that it points to.
	dimensions                []int
	pointsToArray, isFunction bool
}

type loweredFunction struct {
	result declaration
	params []declaration
}

// declarations are those of one unit, by name.
type declarations struct {
	typedefs, variables map[string]declaration
	structs             map[string][]declaration
	functions           map[string]loweredFunction
	// irregular holds the structs whose size need not be that of their fields together.
	irregular map[string]bool
	// known saves walking a wide struct again for each use.
	known map[structAtDepth]contents
}

func readDeclarations(lowered string) declarations {
	d := declarations{
		typedefs: map[string]declaration{}, variables: map[string]declaration{}, structs: map[string][]declaration{},
		functions: map[string]loweredFunction{}, irregular: map[string]bool{}, known: map[structAtDepth]contents{},
	}
	// Each item at the top level is scanned by itself, since tokens take many times the room of their text.
	for item := range items(lowered) {
		tokens := withoutAnnotations(ctext.Scan(item).Code())
		switch open := indexOf(tokens, "{"); {
		case len(tokens) < 2:
		case tokens[0].Text == "typedef":
			typedef := readDeclaration(tokens[1:])
			d.typedefs[typedef.name] = typedef
		case open == 2 && (tokens[0].Text == "struct" || tokens[0].Text == "union"):
			d.structs[tokens[1].Text] = readList(tokens[3:tokens.Skip(open)-1], ";")
			hasPadding := strings.Contains(item, "__attribute__") || strings.Contains(item, ":")
			d.irregular[tokens[1].Text] = tokens[0].Text == "union" || hasPadding
		case open > 0 && tokens[open-1].Text == ")" && indexOf(tokens, "=") < 0:
			d.addFunction(tokens[:open])
		case strings.Contains(item, "__device__ ") || strings.Contains(item, "__shared__") || strings.Contains(item, "__constant__"):
			variable := readDeclaration(tokens)
			d.variables[variable.name] = variable
		}
	}
	return d
}

// items yields each declaration at the top level, with a function's body and an initialiser left empty.
func items(text string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		var item strings.Builder
		depth, keeps := 0, false
		for line := range strings.Lines(text) {
			if strings.HasPrefix(line, "#") {
				continue
			}
			for i := 0; i < len(line); i++ {
				char := line[i]
				switch char {
				case '"', '\'':
					i = closingQuote(line, i)
					continue
				case '}':
					depth--
				}
				if depth == 0 || keeps {
					item.WriteByte(char)
				}
				head := strings.TrimSpace(item.String())
				if char == '{' {
					if depth++; depth == 1 {
						keeps = isRecord(head)
					}
				}
				if depth == 0 && (char == ';' || char == '}' && !keeps) {
					if !yield(head) {
						return
					}
					item.Reset()
					keeps = false
				}
			}
		}
	}
}

func isRecord(head string) bool {
	return (strings.HasPrefix(head, "struct") || strings.HasPrefix(head, "union")) && !strings.ContainsAny(head, "=")
}

func closingQuote(line string, open int) int {
	i := open + 1
	for ; i < len(line) && line[i] != line[open]; i++ {
		if line[i] == '\\' {
			i++
		}
	}
	return i
}

var (
	// annotations take arguments, and say nothing of a type. Nor do specifiers.
	annotations = strings.Fields(`__attribute__ ___device__ __launch_bounds__ __cluster_dims__ __maxnreg__ __block_size__ __asm__`)
	specifiers  = strings.Fields(`static extern volatile __inline__ __global__ __device__ __shared__ __constant__ __managed__
		__var_used__ __device_builtin__ __grid_constant__`)
	numberWords = strings.Fields(`void char short int long signed unsigned float double __int128`)
)

func withoutAnnotations(tokens ctext.Tokens) (kept ctext.Tokens) {
	for i := 0; i < len(tokens); i++ {
		if slices.Contains(annotations, tokens[i].Text) && tokens.At(i+1).Text == "(" {
			i = tokens.Skip(i+1) - 1
		} else if !slices.Contains(specifiers, tokens[i].Text) {
			kept = append(kept, tokens[i])
		}
	}
	return kept
}

func indexOf(tokens ctext.Tokens, text string) int {
	return slices.IndexFunc(tokens, func(t ctext.Token) bool { return t.Text == text })
}

func (d declarations) addFunction(head ctext.Tokens) {
	if open := indexOf(head, "("); open > 0 && head.Skip(open) == len(head) {
		result, params := readDeclaration(head[:open]), readList(head[open+1:len(head)-1], ",")
		params = slices.DeleteFunc(params, func(p declaration) bool { return p.name == "" })
		d.functions[result.name] = loweredFunction{result, params}
	}
}

func readList(tokens ctext.Tokens, separator string) (list []declaration) {
	start := 0
	for i := 0; i <= len(tokens); i = max(tokens.Skip(i), i+1) {
		if (i == len(tokens) || tokens[i].Text == separator) && i > start {
			list, start = append(list, readDeclaration(tokens[start:i])), i+1
		}
	}
	return list
}

func readDeclaration(tokens ctext.Tokens) (d declaration) {
	for i := 0; i < len(tokens); i++ {
		switch token := tokens[i]; {
		case token.Text == "=" || token.Text == ":":
			return d
		case token.Text == "(" && d.name != "":
			d.isFunction = true
			return d
		case token.Text == ")":
			d.pointsToArray = d.dimensions == nil && tokens.At(i+1).Text == "["
		case token.Text == "[":
			extent, _ := strconv.Atoi(tokens.At(i + 1).Text)
			d.dimensions = append(d.dimensions, extent)
			i = tokens.Skip(i) - 1
		case token.Text == "*":
			d.pointers++
		case token.Text == "const":
			d.isConst = d.isConst || d.pointers == 0
		case token.Text == "__restrict__":
			d.restrict = true
		case token.Text == "struct" || token.Text == "union" || token.Text == "enum" || !token.IsWord():
		case d.base == "" || slices.Contains(numberWords, token.Text):
			d.base = strings.TrimSpace(d.base + " " + token.Text)
		default:
			d.name = token.Text
		}
	}
	return d
}
