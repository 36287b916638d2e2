// Package catalog lists the intrinsics and builtins of an installed LLVM.
//
// No tool prints their names, and the development files may be absent, so they are read from the string tables in
// LLVM's own libraries.
package catalog

import (
	"bufio"
	"errors"
	"os"
	"regexp"
	"slices"
)

var (
	intrinsicName = regexp.MustCompile(`^llvm\.[\w.]+$`)
	builtinName   = regexp.MustCompile(`^__nvvm_\w+$`)
	targetPrefix  = regexp.MustCompile(`^llvm\.(aarch64|amdgcn|arm|bpf|dx|hexagon|loongarch|mips|ppc|r600|riscv|s390|spv|ve|wasm|x86|xcore)\.`)
)

// OtherTarget names the target, other than NVPTX, that an intrinsic belongs to, or is empty.
func OtherTarget(name string) string {
	if match := targetPrefix.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return ""
}

// Intrinsics returns the generic and NVVM intrinsics of the first file that has any, sorted and without type suffixes.
func Intrinsics(files []string) []string {
	var names []string
	inTable := false
	eachString(files, func(text []byte) bool {
		if !inTable {
			inTable = string(text) == "not_intrinsic"
			return true
		}
		if inTable = intrinsicName.Match(text); inTable && !targetPrefix.Match(text) {
			names = append(names, string(text))
		}
		return inTable || names == nil
	})
	slices.Sort(names)
	return names
}

// BuiltinCandidates returns the strings in the files that may name one of clang's NVVM builtins.
func BuiltinCandidates(files []string) []string {
	var names []string
	eachString(files, func(text []byte) bool {
		if len(text) > len("__nvvm_") && text[2] == 'n' && builtinName.Match(text) {
			names = append(names, string(text))
		}
		return true
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// eachString visits what lies between zero bytes, until visit returns false. A file that cannot be read has nothing.
func eachString(files []string, visit func([]byte) bool) {
	for _, name := range files {
		if !visitFile(name, visit) {
			return
		}
	}
}

func visitFile(name string, visit func([]byte) bool) bool {
	file, err := os.Open(name)
	if err != nil {
		return true
	}
	defer file.Close()
	for reader := bufio.NewReaderSize(file, 1<<16); ; {
		switch text, err := reader.ReadSlice(0); {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return true
		case !visit(text[:len(text)-1]):
			return false
		}
	}
}
