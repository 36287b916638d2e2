package cuda

import "ptxplay/compile/internal/ctext"

// KernelTemplates returns the name of each kernel template that a source defines.
func KernelTemplates(tokens ctext.Tokens) []ctext.Token {
	var names []ctext.Token
	var isTemplate, isKernel bool
	var name ctext.Token
	code := tokens.Code()
	for i, token := range code {
		switch text := token.Text; {
		case text == "template":
			isTemplate = code.At(i+1).Text == "<" && code.At(i+2).Text != ">"
		case text == "__global__":
			isKernel = true
		case isKernel && name.Line == 0 && token.IsWord() && code.At(i+1).Text == "(" && text[0] != '_':
			name = token
		case text == "{" || text == ";":
			if text == "{" && isTemplate && name.Line > 0 {
				names = append(names, name)
			}
			isTemplate, isKernel, name = false, false, ctext.Token{}
		}
	}
	return names
}
