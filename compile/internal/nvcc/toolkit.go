// Package nvcc builds CUDA with NVIDIA's toolkit. It asks nvcc which tools it would run, and runs each of them confined.
package nvcc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"ptxplay/compile/internal/toolchain"
)

const (
	// Release is the one that scripts/install-cuda.sh installs.
	Release     = "13.2"
	oldestMajor = 12
	probeTime   = 30 * time.Second
)

// Toolkit is one installed nvcc, with the host's g++.
type Toolkit struct {
	Path, Version string
	// SMs are oldest first.
	SMs []string
	// plans holds a *plan for each Settings that was asked for.
	plans sync.Map
}

// Folders lists where a toolkit may be, best first. It must agree with scripts/install-cuda.sh.
func Folders() []string {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	folders := []string{filepath.Join(data, "ptxplay", "cuda-"+Release), os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH")}
	folders = slices.Concat(folders, filepath.SplitList(os.Getenv("PATH")), []string{"/usr/local/cuda", "/opt/cuda"})
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}

// Find returns the first toolkit that works. If a folder is named, it looks nowhere else. The error says what to install.
func Find(named string) (*Toolkit, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("nvcc needs Linux; run the playground in its container, built with --build-arg CUDA=1")
	}
	folders := Folders()
	problem := errors.New("NVIDIA's CUDA toolkit was not found; run `make cuda` in the project's folder, or use --cuda-dir, and restart")
	if named != "" {
		folders, problem = []string{named}, fmt.Errorf("there is no nvcc in %s; correct --cuda-dir, and restart", named)
	}
	for _, folder := range folders {
		for _, candidate := range []string{filepath.Join(folder, "bin", "nvcc"), filepath.Join(folder, "nvcc")} {
			path, err := realProgram(candidate)
			if err != nil {
				continue
			}
			var toolkit *Toolkit
			if toolkit, problem = inspect(path); problem == nil {
				return toolkit, nil
			}
		}
	}
	return nil, problem
}

func realProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

var (
	versionPattern = regexp.MustCompile(`, V(\d+\.\d+\.\d+)`)
	smPattern      = regexp.MustCompile(`'(sm_\d+[af]?)'`)
)

func inspect(path string) (*Toolkit, error) {
	const remedy = "run `make cuda` in the project's folder, and restart"
	banner, _ := ask("/", path, "--version")
	help, _ := ask("/", path, "--help")
	version := versionPattern.FindStringSubmatch(banner)
	t := &Toolkit{Path: path}
	for _, match := range smPattern.FindAllStringSubmatch(help, -1) {
		t.SMs = append(t.SMs, match[1])
	}
	if version == nil || t.SMs == nil {
		return nil, errors.New("the installed nvcc does not run; " + remedy)
	}
	t.Version = version[1]
	if toolchain.Major(t.Version) < oldestMajor {
		return nil, fmt.Errorf("nvcc %s is older than release %d; %s", t.Version, oldestMajor, remedy)
	}
	for _, tool := range []string{"gcc", "g++", "readelf", "addr2line"} {
		if _, err := exec.LookPath(tool); err != nil {
			return nil, fmt.Errorf("nvcc needs g++ and binutils, and there is no %s; install them (`apt install g++`), and restart", tool)
		}
	}
	slices.SortFunc(t.SMs, toolchain.Compare)
	t.SMs = slices.Compact(t.SMs)
	return t, nil
}

// ask runs a tool on no input of a user's, so unconfined. Of the environment it gets only PATH, since flags can hide in the rest.
func ask(folder, tool string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTime)
	defer cancel()
	command := exec.CommandContext(ctx, tool, args...)
	command.Dir, command.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + os.TempDir()}
	said, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %.500s", filepath.Base(tool), err, strings.TrimSpace(string(said)))
	}
	return string(said), nil
}
