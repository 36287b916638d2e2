package workbench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"ptxplay/emulate"
	"ptxplay/internal/base/document"
)

var checkedKernel = regexp.MustCompile(`// (\d+)x(\d+) ?(.*)\n__global__ void (\w+)`)

// checkKernels runs each kernel of a file, optimised and not. Unless clean, it expects the findings that the file names.
func checkKernels(t *testing.T, file, sm string, clean bool) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", "checks", file))
	if err != nil {
		t.Fatal(err)
	}
	for _, level := range []string{"O0", "O2"} {
		b := buildDocument(t, document.Document{Language: document.CUDA, Source: string(source), Opt: level, Target: document.Target{SM: sm}})
		kernels := checkedKernel.FindAllStringSubmatch(string(source), -1)
		if b.Status != OK || len(kernels) == 0 {
			t.Fatalf("%d kernels: %+v", len(kernels), b.Diagnostics)
		}
		for _, kernel := range kernels {
			blocks, _ := strconv.Atoi(kernel[1])
			threads, _ := strconv.Atoi(kernel[2])
			want, zeros := kernel[3], document.Argument{Type: "s32", Buffer: &document.Buffer{Count: 1024}}
			if clean || want == "" {
				want = "ok$"
			}
			launch := document.Launch{Entry: kernel[4], Grid: []int{blocks}, Block: []int{threads}, Args: []document.Argument{zeros, zeros}}
			outcome, err := b.Run(t.Context(), launch, emulate.Options{Checks: true})
			if err != nil {
				t.Fatal(err)
			}
			got := string(outcome.Status) + outcome.Unchecked
			if len(outcome.Findings) > 0 {
				got = fmt.Sprintf("%s: %s", outcome.Findings[0].Kind, outcome.Findings[0].Message)
			}
			if !regexp.MustCompile("^" + want).MatchString(got) {
				t.Errorf("%s at %s\n got %s\nwant %s", launch.Entry, level, got, want)
			}
		}
	}
}

func TestCorrectKernelsHaveNoFindings(t *testing.T) {
	t.Parallel()
	checkKernels(t, "correct.cu", "sm_80", true)
}

func TestFindingsNameTheBugAsTheSourceDoes(t *testing.T) {
	t.Parallel()
	checkKernels(t, "broken.cu", "sm_80", false)
}

func TestLanesWaitForEachOtherOnlySinceVolta(t *testing.T) {
	t.Parallel()
	checkKernels(t, "lockstep.cu", "sm_60", false)
	checkKernels(t, "lockstep.cu", "sm_70", true)
}
