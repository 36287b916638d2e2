package host

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// cases builds testdata/cases.cpp.
var cases = sync.OnceValues(func() ([]byte, error) {
	folder, err := os.MkdirTemp("", "host")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	output := filepath.Join(folder, "cases")
	args := []string{"-std=c++17", "-w", "-fno-builtin", "-I", folder, "-o", output}
	for name, text := range Sources() {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
		if strings.HasSuffix(name, ".cpp") {
			args = append(args, filepath.Join(folder, name))
		}
	}
	if messages, err := exec.Command("g++", slices.Concat(args, []string{"testdata/cases.cpp"}, LinkFlags())...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, messages)
	}
	return os.ReadFile(output)
})

func executable(t testing.TB) []byte {
	t.Helper()
	built, err := cases()
	if err != nil {
		t.Fatal(err)
	}
	return built
}

// functions names the function of each address.
func functions(t *testing.T, stack []uint64) (names []string) {
	t.Helper()
	file, err := elf.NewFile(bytes.NewReader(executable(t)))
	if err != nil {
		t.Fatal(err)
	}
	symbols, _ := file.Symbols()
	for _, address := range stack {
		if i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return address-s.Value < s.Size }); i >= 0 {
			names = append(names, symbols[i].Name)
		}
	}
	return names
}

// A result is a run of one case, and its handler.
type result struct {
	Outcome
	err error
	// output has both streams, with standard error in angle brackets.
	output  string
	last    Call
	touches []Fault
	buffer  []byte
}

// allowUnconfined is set only in a copy of the tests that runs one of them.
var allowUnconfined bool

func runCase(t testing.TB, adjust func(*Options), args ...string) *result {
	t.Helper()
	r := &result{}
	var output strings.Builder
	options := Options{Args: args, Time: time.Minute, Memory: 32 << 20, Output: 1000, OnOutput: func(stream Stream, text []byte) {
		fmt.Fprintf(&output, map[Stream]string{Stdout: "%s", Stderr: "<%s>"}[stream], text)
	}}
	options.AllowUnconfined = allowUnconfined
	if adjust != nil {
		adjust(&options)
	}
	r.Outcome, r.err = Run(t.Context(), executable(t), options, r)
	r.output = strings.ReplaceAll(output.String(), "><", "")
	return r
}

func (r *result) expect(t *testing.T, output string, exitCode int) {
	t.Helper()
	if r.err != nil || r.output != output || r.ExitCode != exitCode {
		t.Errorf("got %q, %+v, crash %+v, error %v; want %q and exit code %d", r.output, r.Outcome, r.Crash, r.err, output, exitCode)
	}
}

func (r *result) Touch(_ context.Context, _ *Process, touch Fault) error {
	r.touches = append(r.touches, touch)
	return nil
}

func (r *result) Call(ctx context.Context, p *Process, call Call) (value uint64, err error) {
	r.last = call
	args := call.Args
	switch call.Name {
	case "add":
		for _, arg := range args {
			value += arg
		}
	case "print":
		text, _ := p.ReadString(args[0], 100)
		p.Print(Stdout, []byte(text))
	case "copy":
		r.buffer = slices.Grow(r.buffer[:0], int(args[2]))[:args[2]]
		if p.Read(args[1], r.buffer) == nil && p.Write(args[0], r.buffer) == nil {
			value = 1
		}
	case "map":
		for i := uint64(0); err == nil && i < max(args[2], 1); i++ {
			_, err = p.Map(args[0]+i*2*pageSize, int(args[1]))
		}
	case "unmap":
		p.Unmap(args[0])
	case "protect":
		p.Protect(args[0], int(args[1]), Access(args[2]))
	case "double":
		word, _ := p.shared.find(args[0], 4)
		binary.LittleEndian.PutUint32(word, 2*binary.LittleEndian.Uint32(word))
	case "advance":
		p.Advance(time.Duration(args[0]) * time.Second)
	case "block":
		<-ctx.Done()
		err = ctx.Err()
	}
	return value, err
}
