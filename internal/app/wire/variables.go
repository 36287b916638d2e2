package wire

import (
	"ptxplay/internal/app/workbench"
)

// Variable is a constant or global variable that a launch can set. Its Size is the variable's.
type Variable struct {
	Param
	Constant bool `json:"constant"`
	// HostFile and HostLine are where host code sets it.
	HostFile string `json:"hostFile,omitempty"`
	HostLine int    `json:"hostLine,omitempty"`
}

// NamedMemory is a variable after a run.
type NamedMemory struct {
	Name string `json:"name"`
	Memory
}

func fromVariable(v workbench.Variable) Variable {
	converted := Variable{Param: fromParam(v.Param), Constant: v.Constant, HostFile: v.SetAt.File, HostLine: v.SetAt.Line}
	converted.Default = v.Default()
	return converted
}
