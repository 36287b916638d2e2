// Package cudatest gives tests NVIDIA's toolkit as a judge: nvcc of what CUDA means, and ptxas of what is valid PTX.
package cudatest

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// release is the only one that serves, since the tests state how we differ from it.
const release = "13.2"

// Toolkit is one installed CUDA toolkit.
type Toolkit struct {
	// Root is the folder that has bin and nvvm.
	Root string
}

// Find returns the toolkit. Without one it skips the test, or fails it in CI.
func Find(t testing.TB) Toolkit {
	t.Helper()
	root := findRoot()
	if root == "" {
		const missing = "this test needs NVIDIA's CUDA toolkit " + release + " and g++; `make cuda` installs them"
		if os.Getenv("CI") == "true" {
			t.Fatal(missing)
		}
		t.Skip(missing)
	}
	return Toolkit{Root: root}
}

// findRoot must agree with scripts/install-cuda.sh.
var findRoot = sync.OnceValue(func() string {
	if _, err := exec.LookPath("g++"); err != nil {
		return ""
	}
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local/share"))
	const program = "/bin/nvcc"
	for _, candidate := range []string{
		data + "/ptxplay/cuda-" + release + program, os.Getenv("CUDA_HOME") + program, os.Getenv("CUDA_PATH") + program,
		"nvcc", "/usr/local/cuda" + program, "/opt/cuda" + program,
	} {
		nvcc := exec.Command(candidate, "--version")
		if version, err := nvcc.Output(); err != nil || !strings.Contains(string(version), "release "+release+",") {
			continue
		}
		if path, err := filepath.EvalSymlinks(nvcc.Path); err == nil {
			return filepath.Dir(filepath.Dir(path))
		}
	}
	return ""
})

// PTX is what nvcc makes of a source for a target, which is sm_75 or later.
func (k Toolkit) PTX(t testing.TB, source, sm string, flags ...string) string {
	t.Helper()
	output := filepath.Join(t.TempDir(), "output.ptx")
	flags = append([]string{"--ptx", "--std=c++20", "--gpu-architecture", sm, "--output-file", output}, flags...)
	if err := k.run(t, "nvcc", "source.cu", source, flags...); err != nil {
		t.Fatalf("nvcc: %v", err)
	}
	ptx, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return string(ptx)
}

// Assemble returns ptxas's complaint, or nil for valid PTX. The architecture is sm_75 or later, and takes PTX for older targets.
func (k Toolkit) Assemble(t testing.TB, ptx, sm string, flags ...string) error {
	t.Helper()
	return k.run(t, "ptxas", "source.ptx", ptx, append([]string{"--gpu-name", sm, "--output-file", "output.cubin"}, flags...)...)
}

// run returns what a tool said, if it refused the file. Any other failure ends the test.
func (k Toolkit) run(t testing.TB, tool, file, text string, flags ...string) error {
	t.Helper()
	command := exec.CommandContext(t.Context(), filepath.Join(k.Root, "bin", tool), append(flags, file)...)
	command.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(command.Dir, file), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	said, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return errors.New(string(said))
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, said)
	}
	return nil
}
