package cuda

import (
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/llvmir"
)

// WithAttributes hands the back end the attributes that clang drops, such as __cluster_dims__. Our headers write
// each as an annotation with a name such as "nvvm.maxnreg" and one number.
func WithAttributes(m *llvmir.Module) *llvmir.Module {
	const list = "llvm.global.annotations"
	if !strings.Contains(m.Source, list) {
		return m
	}
	values := map[string]llvmir.Tokens{}
	for _, v := range m.Variables() {
		values[v.Name.Name()] = v.Value
	}
	e := m.Edit()
	var nodes []string
	first := m.UnusedNumber()
	for _, entry := range members(values[list]) {
		// An entry has its subject, name, file, line and arguments.
		_, value := entry.FirstType()
		fields := members(value)
		if len(fields) < 5 {
			continue
		}
		_, name, isOurs := strings.Cut(values[globalIn(fields[1])].String(), `"nvvm.`)
		name, _, _ = strings.Cut(name, `\00`)
		if arguments := members(values[globalIn(fields[4])]); isOurs {
			number := "i32 0" // as a zeroinitializer has no members
			if len(arguments) > 0 {
				number = arguments[0].String()
			}
			nodes = append(nodes, fmt.Sprint("!", first+len(nodes)))
			e.Append(fmt.Sprintf("%s = !{%s, !%q, %s}", nodes[len(nodes)-1], uncast(fields[0]), name, number))
		}
	}
	if nodes != nil {
		e.Append("!nvvm.annotations = !{" + strings.Join(nodes, ", ") + "}")
	}
	return e.Done()
}

// members are those of the array or struct that the tokens start with.
func members(ts llvmir.Tokens) []llvmir.Tokens {
	if first := ts.At(0).Text; first != "[" && first != "{" {
		return nil
	}
	return ts[1 : ts.Skip(0)-1].Split()
}

// uncast is a typed constant without the addrspacecast around it, if it has one.
func uncast(ts llvmir.Tokens) llvmir.Tokens {
	if end := slices.IndexFunc(ts, func(t llvmir.Token) bool { return t.Text == "to" }); ts.At(1).Text == "addrspacecast" && end > 3 {
		return ts[3:end]
	}
	return ts
}

// globalIn is the name in a constant such as an addrspacecast, or "".
func globalIn(ts llvmir.Tokens) string {
	if i := slices.IndexFunc(ts, func(t llvmir.Token) bool { return t.Kind == llvmir.Global }); i >= 0 {
		return ts[i].Name()
	}
	return ""
}
