package ctext

// Braces holds, for each macro that opens more braces than it closes or fewer, how many more.
type Braces map[string]int

// MacroBraces leaves out the macros that open a namespace or a linkage, since what follows those is still at file scope.
func (ts Tokens) MacroBraces() Braces {
	braces := Braces{}
	for i, token := range ts {
		if token.Text != "#" || ts.At(i+1).Text != "define" || ts.At(i-1).Directive == token.Directive {
			continue
		}
		opened, isScope := 0, false
		for at := i + 3; ts.At(at).Directive == token.Directive; at++ {
			opened += braces.opened(ts[at])
			isScope = isScope || ts[at].Text == "namespace" || ts[at].Text == "extern" && ts.At(at+2).Text == "{"
		}
		if opened != 0 && !isScope {
			braces[ts[i+2].Text] = opened
		}
	}
	return braces
}

func (b Braces) opened(token Token) int {
	switch token.Text {
	case "{":
		return 1
	case "}":
		return -1
	}
	return b[token.Text]
}

// Skip returns the index after the token that closes the braces which token i opens, and after that one's arguments.
func (b Braces) Skip(code Tokens, i int) int {
	for depth := 0; i < len(code); i++ {
		if depth += b.opened(code[i]); depth > 0 {
			continue
		}
		if code[i].IsWord() && code.At(i+1).Text == "(" {
			return code.Skip(i + 1)
		}
		return i + 1
	}
	return len(code)
}
