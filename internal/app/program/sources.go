package program

import (
	"slices"
	"strings"

	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/number"
)

// maxSites bounds what is remembered of the calls in the source, whatever addresses host code sends.
const maxSites = 1 << 12

// declaration is what the source says of an allocation. Any of it may be empty.
type declaration struct {
	name string
	// typeName is the type of its elements as the source has it, and element that type if it is a number.
	typeName string
	element  number.Type
	// sizeText is the argument that gives its size.
	sizeText string
}

var elementTypes = map[string]number.Type{
	"float": "f32", "double": "f64", "half": "f16", "__half": "f16", "__nv_bfloat16": "bf16", "nv_bfloat16": "bf16",
	"char": "s8", "signed char": "s8", "unsigned char": "u8", "bool": "u8", "short": "s16", "unsigned short": "u16",
	"int": "s32", "unsigned": "u32", "unsigned int": "u32", "uint": "u32", "long": "s64", "long int": "s64", "long long": "s64",
	"long long int": "s64", "unsigned long": "u64", "unsigned long int": "u64", "unsigned long long": "u64",
	"unsigned long long int": "u64",
	"size_t":                 "u64", "int8_t": "s8", "int16_t": "s16", "int32_t": "s32", "int64_t": "s64",
	"uint8_t": "u8", "uint16_t": "u16", "uint32_t": "u32", "uint64_t": "u64",
}

// sources reads the calls that a run makes in the user's files.
type sources struct {
	doc   document.Document
	files map[string]*sourceFile
	calls map[uint64]*sourceCall
	// seen counts the different calls of a family that have come from a line.
	seen map[lineFamily]int
}

type lineFamily struct {
	diag.Position
	family string
}

// sourceCall is a call as it is written. It has no arguments if it was made inside a macro or a library.
type sourceCall struct {
	file *sourceFile
	// token is where the function's name is, or else its line starts.
	token     int
	arguments [][]string
	declared  *declaration
	// isCount, once it is known, says whether its size is a number of elements.
	isCount *bool
}

func newSources(doc document.Document) *sources {
	return &sources{doc: doc, files: map[string]*sourceFile{}, calls: map[uint64]*sourceCall{}, seen: map[lineFamily]int{}}
}

func (s *sources) file(name string) *sourceFile {
	if s.files[name] == nil {
		source, _ := s.doc.SourceOf(name)
		s.files[name] = tokenize(source)
	}
	return s.files[name]
}

// familyOf groups the functions that the toolkit's overloads turn into each other.
func familyOf(function string) string {
	if strings.HasPrefix(function, "cudaMalloc") || function == "cudaHostAlloc" {
		return "cudaMalloc"
	}
	return function
}

// callOf finds a call in the source. Line tables have no useful columns, so those of one line are taken to come in order.
func (s *sources) callOf(c *call) *sourceCall {
	if known := s.calls[c.site]; known != nil {
		return known
	}
	if c.at.Line == 0 || len(s.calls) == maxSites {
		return &sourceCall{file: &sourceFile{}}
	}
	f, key := s.file(c.at.File), lineFamily{c.at, familyOf(c.Name)}
	first, end := f.statements(c.at.Line)
	var candidates []int
	for i := first; i < end; i++ {
		if familyOf(f.tokens[i]) == key.family && f.at(i+1) == "(" {
			candidates = append(candidates, i)
		}
	}
	found := &sourceCall{file: f, token: first}
	if len(candidates) > 0 {
		found.token = candidates[s.seen[key]%len(candidates)]
		found.arguments = f.arguments(found.token + 1)
		s.seen[key]++
	}
	s.calls[c.site] = found
	return found
}

// freesAt reports whether a line has free or delete.
func (s *sources) freesAt(at diag.Position) bool {
	f := s.file(at.File)
	first, end := f.statements(at.Line)
	return slices.ContainsFunc(f.tokens[first:end], func(token string) bool { return token == "free" || token == "delete" })
}

// argument gives the text of an argument without spaces, or nothing.
func (c *sourceCall) argument(i int) string {
	if i >= len(c.arguments) {
		return ""
	}
	return strings.Join(c.arguments[i], "")
}

func (s *sources) declarationAt(c *call) declaration {
	written := s.callOf(c)
	if written.declared == nil {
		d := written.container(c.at.Line)
		if len(written.arguments) > 1 {
			d = written.allocated()
		}
		if strings.Contains(c.Name, "Pitch") || strings.Contains(c.Name, "3D") {
			d.sizeText = ""
		}
		d.name, d.element = shorten(d.name), elementTypes[d.typeName]
		written.declared = &d
	}
	return *written.declared
}

// container reads a line such as thrust::device_vector<int> keys(n).
func (c *sourceCall) container(line int) declaration {
	first, end := c.file.statements(line)
	for i := first; i < end; i++ {
		if token := c.file.tokens[i]; token != "device_vector" && token != "universal_vector" {
			continue
		}
		rest := c.file.tokens[i+1 : end]
		if last := slices.Index(rest, ">"); last > 1 && last+1 < len(rest) && isName(rest[last+1]) {
			return declaration{name: rest[last+1], typeName: typeText(rest[1:last])}
		}
	}
	return declaration{}
}

// allocated reads a call such as cudaMalloc((void **)&d_a, n * sizeof(float)).
func (c *sourceCall) allocated() declaration {
	pointer := c.arguments[0]
	if ampersand := slices.Index(pointer, "&"); ampersand >= 0 {
		pointer = pointer[ampersand+1:]
	} else if cast := slices.Index(pointer, ")"); cast >= 0 && cast+1 < len(pointer) {
		pointer = pointer[cast+1:]
	}
	pointer = slices.DeleteFunc(slices.Clone(pointer), func(token string) bool { return token == "(" || token == ")" })
	d := declaration{name: strings.Join(pointer, ""), sizeText: c.argument(1)}
	if strings.Contains(d.name, "<") {
		d.name = pointer[len(pointer)-1]
	}
	variable, _, _ := strings.Cut(d.name, "[")
	if d.typeName = c.file.pointeeType(variable[strings.LastIndexAny(variable, ".>")+1:], c.token); elementTypes[d.typeName] != "" {
		return d
	}
	if size := slices.Index(c.arguments[1], "sizeof"); size >= 0 {
		rest := c.arguments[1][size+1:]
		if last := slices.Index(rest, ")"); last > 1 && elementTypes[typeText(rest[1:last])] != "" {
			d.typeName = typeText(rest[1:last])
		}
	}
	return d
}

// pointeeType looks back from a token for a declaration such as float *a, *name.
func (f *sourceFile) pointeeType(name string, from int) string {
	for i := from - 1; i > 1; i-- {
		if f.tokens[i] != name || f.tokens[i-1] != "*" {
			continue
		}
		start := i - 2
		if f.at(start) == "," {
			for !endsStatement(f.at(start - 1)) {
				start--
			}
		}
		if !isName(f.at(start)) || f.at(start) == "return" {
			continue
		}
		end := start
		for isName(f.at(start - 1)) {
			start--
		}
		for isName(f.at(end)) || f.at(end) == ":" {
			end++
		}
		// The first thing declared may be no pointer, and then its name ends the words.
		if f.at(end) != "*" {
			end--
		}
		// Otherwise it is a product.
		if before := f.at(start - 1); endsStatement(before) || slices.Contains([]string{"(", ",", ":", ">"}, before) {
			return typeText(f.tokens[start:end])
		}
	}
	return ""
}

func typeText(tokens []string) string {
	isNoise := func(token string) bool {
		return slices.Contains([]string{"const", "volatile", "static", "std", ":"}, token)
	}
	return shorten(strings.Join(slices.DeleteFunc(slices.Clone(tokens), isNoise), " "))
}
