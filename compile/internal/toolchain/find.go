// Package toolchain finds an installed LLVM, asks what it supports and spells its command lines.
package toolchain

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const probeTime = 20 * time.Second

// Toolchain is one installation of LLVM.
type Toolchain struct {
	Version string
	// Opt and Clang are empty when they are not installed.
	LLC, Opt, Clang string
	Maths           MathsLibrary
	// headers is clang's own include folder.
	headers string
}

// Complete reports whether every tool is there.
func (t *Toolchain) Complete() bool { return t.Opt != "" && t.Clang != "" }

// Find returns the first complete LLVM of a major version, else the first with an llc, else nil.
// It looks only in dir, if that is given.
func Find(major int, dir string) *Toolchain {
	var partial *Toolchain
	var tried []string
	for _, folder := range searched(major, dir) {
		for _, llc := range executables(folder, "llc", major) {
			if slices.Contains(tried, llc) {
				continue
			}
			tried = append(tried, llc)
			switch found := inspect(llc, folder, major); {
			case found == nil:
			case found.Complete():
				return found
			case partial == nil:
				partial = found
			}
		}
	}
	return partial
}

func searched(major int, dir string) []string {
	if dir == "" {
		return usualFolders(major)
	}
	return []string{filepath.Join(dir, "bin"), dir}
}

// InstallHint says how to get a complete toolchain.
func InstallHint(major int) string {
	return fmt.Sprintf("Install LLVM and clang %[1]d and restart: run `make setup` in the project's folder, or "+
		"`apt install llvm-%[1]d clang-%[1]d` (Debian, Ubuntu) or `brew install llvm@%[1]d` (Homebrew).", major)
}

// usualFolders must agree with scripts/install-llvm.sh.
func usualFolders(major int) []string {
	folders := []string{fmt.Sprintf("/usr/lib/llvm-%d/bin", major)}
	for _, brew := range []string{os.Getenv("HOMEBREW_PREFIX"), "/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"} {
		if brew != "" {
			folders = append(folders, fmt.Sprintf("%s/opt/llvm@%d/bin", brew, major), brew+"/opt/llvm/bin")
		}
	}
	data := os.Getenv("XDG_DATA_HOME")
	if data == "" {
		data = filepath.Join(os.Getenv("HOME"), ".local", "share")
	}
	folders = append(folders, fmt.Sprintf("%s/ptxplay/llvm-%d/bin", data, major))
	folders = append(folders, filepath.SplitList(os.Getenv("PATH"))...)
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}

// executables returns the real paths of a tool in a folder, under its versioned and its plain name.
func executables(folder, tool string, major int) []string {
	var paths []string
	for _, name := range []string{fmt.Sprintf("%s-%d", tool, major), tool} {
		path, err := filepath.Abs(filepath.Join(folder, name))
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err == nil {
			_, err = exec.LookPath(path)
		}
		if err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

var (
	versionPattern = regexp.MustCompile(`LLVM version ((\d+)\.\d+\.\d+)`)
	nvptxPattern   = regexp.MustCompile(`(?m)^\s*nvptx64\s`)
)

// inspect believes what the tools say of themselves, not their names.
func inspect(llc, folder string, major int) *Toolchain {
	t := &Toolchain{LLC: llc, Maths: findMaths(llc)}
	home := filepath.Dir(llc)
	var probes sync.WaitGroup
	probes.Go(func() {
		if banner := ask(llc, nil, "--version"); nvptxPattern.MatchString(banner) {
			t.Version = versionIn(banner, major)
		}
	})
	probes.Go(func() {
		for _, opt := range executables(home, "opt", major) {
			if versionIn(ask(opt, nil, "--version"), major) != "" {
				t.Opt = opt
				return
			}
		}
	})
	probes.Go(func() {
		for _, clang := range append(executables(home, "clang", major), executables(folder, "clang", major)...) {
			if resources := firstLine(ask(clang, nil, "-print-resource-dir")); Major(filepath.Base(resources)) == major {
				t.Clang, t.headers = clang, filepath.Join(resources, "include")
				return
			}
		}
	})
	probes.Wait()
	if t.Version == "" {
		return nil
	}
	return t
}

// versionIn is empty unless the banner has the major version.
func versionIn(banner string, major int) string {
	match := versionPattern.FindStringSubmatch(banner)
	if match == nil || match[2] != strconv.Itoa(major) {
		return ""
	}
	return match[1]
}

var libraryPattern = regexp.MustCompile(`(?m)(?:^\s*|=> )(/.*) \(0x`)

// Files returns all that the tools must read: themselves, their shared libraries, clang's headers and the maths library.
func (t *Toolchain) Files() []string {
	files := FilesOf(t.LLC, t.Opt, t.Clang)
	if t.headers != "" {
		files = append(files, t.headers)
	}
	if t.Maths.Path != "" {
		files = append(files, t.Maths.Path)
	}
	return files
}

// FilesOf returns what the loader reads to start some programs. It passes over empty paths.
func FilesOf(tools ...string) []string {
	files := []string{"/etc/ld.so.cache"}
	for _, tool := range tools {
		if tool == "" {
			continue
		}
		files = append(files, tool)
		if runtime.GOOS != "linux" {
			continue
		}
		// This variable makes the loader list the libraries and stop, as it does for ldd.
		for _, match := range libraryPattern.FindAllStringSubmatch(ask(tool, []string{"LD_TRACE_LOADED_OBJECTS=1"}, "--version"), -1) {
			files = append(files, match[1])
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// ask runs a tool on no input of a user's, so unconfined. A tool that fails has said nothing.
func ask(tool string, env []string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), probeTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Env = append([]string{}, env...)
	output, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(output)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
