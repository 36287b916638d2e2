package document

// Compiler names a compiler of CUDA.
type Compiler string

// The compilers.
const (
	Clang Compiler = "clang"
	NVCC  Compiler = "nvcc"
)

// UsesNVCC reports whether the document's PTX comes from nvcc.
func (d Document) UsesNVCC() bool { return d.Language == CUDA && d.Compiler == NVCC }

// Program is the input of a program's host code.
type Program struct {
	Args  []string `json:"args,omitempty"`
	Stdin string   `json:"stdin,omitempty"`
}
