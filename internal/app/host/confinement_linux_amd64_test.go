package host

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if text, err := os.ReadFile(path); string(text) != want {
		t.Errorf("%s has %q, %v", path, text, err)
	}
}

func TestAProgramGoesOnAfterAllThatIsDenied(t *testing.T) {
	folder := t.TempDir()
	file, missing := writeFile(t, filepath.Join(folder, "file"), "kept"), filepath.Join(folder, "missing")
	other := exec.Command("cat")
	input, _ := other.StdinPipe()
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	r := runCase(t, nil, "denied", file, missing, strconv.Itoa(other.Process.Pid))
	r.expect(t, "went on\n", 0)

	input.Close()
	if err := other.Wait(); err != nil {
		t.Errorf("the other process: %v", err)
	}
	expectFile(t, file, "kept")
	if _, err := os.Stat(missing); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a file was made: %v", err)
	}
	for _, subject := range []string{fmt.Sprintf("open %q", file), "socket", "another process", "mmap"} {
		if !slices.ContainsFunc(r.Notes, func(note string) bool { return strings.Contains(note, subject) }) {
			t.Errorf("no note says %s: %q", subject, r.Notes)
		}
	}
}

func TestFolder(t *testing.T) {
	folder, outside := t.TempDir(), writeFile(t, filepath.Join(t.TempDir(), "outside"), "kept")
	writeFile(t, filepath.Join(folder, "in.txt"), "word\n")
	if err := os.Symlink(outside, filepath.Join(folder, "link")); err != nil {
		t.Fatal(err)
	}
	r := runCase(t, func(o *Options) { o.Folder = folder }, "inFolder", outside)
	r.expect(t, `"out.txt" wo`, 0)
	expectFile(t, filepath.Join(folder, "made", "out.txt"), "word5")
	expectFile(t, filepath.Join(folder, "copy.txt"), "w")
	expectFile(t, outside, "kept")
	if len(r.Notes) == 0 || !strings.Contains(r.Notes[0], outside) {
		t.Errorf("got %q", r.Notes)
	}
}

func TestMalformedMessages(t *testing.T) {
	runCase(t, nil, "malformed", "1", "0", "").expect(t, "started\nwent on\n", 0)
	for _, args := range [][]string{
		{"0", "0", ""}, {"5", "0", ""}, {"2", "0", ""}, {"1", "97", ""}, {"1", "-1", ""}, {"1", "0", "message"}, {"1", "0", "reply"},
	} {
		if r := runCase(t, nil, append([]string{"malformed"}, args...)...); !errors.Is(r.err, ErrMalformed) || r.output != "started\n" {
			t.Errorf("%v: got %q, %v", args, r.output, r.err)
		}
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	count := func() (files int, mappings int) {
		open, _ := os.ReadDir("/proc/self/fd")
		maps, _ := os.ReadFile("/proc/self/maps")
		return len(open), strings.Count(string(maps), "memfd:shared")
	}
	runCase(t, nil, "sum") // Go opens some files on first use
	before, _ := count()
	for _, name := range []string{"shared", "floods", "threads", "oneAllocation"} {
		runCase(t, nil, name)
	}
	if after, mappings := count(); after > before || mappings > 0 {
		t.Errorf("%d files were open, and now %d and %d mappings", before, after, mappings)
	}
}
