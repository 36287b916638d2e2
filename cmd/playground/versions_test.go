package main

import (
	"strings"
	"testing"

	"ptxplay/compile"
	"ptxplay/internal/base/standin"
)

func TestOtherVersionsAndAssembler(t *testing.T) {
	installed := compile.New(compile.Options{})
	installed.Close()
	tools := standin.Folder(t, installed.Info().LLC)
	for line, wanted := range map[string][]string{
		"doctor --ptxas " + tools:                     {"also LLVM    19.0.1", "ptxas        13.0.1"},
		"doctor --ptxas absent":                       {"FAIL  ptxas"},
		"doctor --cuda-dir absent":                    {"FAIL  nvcc"},
		"compile - -x llvm --llvm 19":                 {"[r], 19"},
		"compile - -x llvm --llvm 19 --sm sm_90":      {"has no sm_90", "try --llvm 22"},
		"compare - -x llvm --sm sm_80 --with-llvm 19": {"result on LLVM 19.0.1: 19"},
	} {
		command := program(t, t.TempDir(), append(strings.Fields(line), "--llvm-dir", tools)...)
		command.Stdin = strings.NewReader("define i32 @f(i32 %a) {\n  ret i32 22\n}")
		output, _ := command.CombinedOutput() // most of these end badly, as they should
		for _, want := range wanted {
			if !strings.Contains(string(output), want) {
				t.Errorf("%s: no %q in\n%s", line, want, output)
			}
		}
	}
}
