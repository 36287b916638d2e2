package document

// Compiler names a compiler of CUDA.
type Compiler string

// The compilers.
const (
	Clang Compiler = "clang"
	NVCC  Compiler = "nvcc"
)

// Program is the input of a program's host code.
type Program struct {
	Args  []string `json:"args,omitempty"`
	Stdin string   `json:"stdin,omitempty"`
}
