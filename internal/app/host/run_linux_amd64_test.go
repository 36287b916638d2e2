package host

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
)

const deviceAddress = 0x0700_0000_0000

func TestPrograms(t *testing.T) {
	for _, test := range []struct {
		args     []string
		output   string
		exitCode int
	}{
		{[]string{"streams", "two words", "", "é"}, "a\n<b\n>cd\n<e\n>[two words][][é]", 7},
		{[]string{"sum"}, "0", 0},
		{[]string{"arguments"}, "134", 0},
		{[]string{"copies"}, "1 1 0 0 0 0", 0},
		{[]string{"shared"}, "0 40 0 40 ", 139},
		{[]string{"manyMappings"}, "126", 0},
		{[]string{"withinMemory"}, "", 0},
		{[]string{"signals"}, "handled\n", 143},
		{[]string{"known"}, "1804289383 1 Wed Jan  1 00:00:00 2025\n14400", 0},
		{[]string{"threads"}, "1120 1 4", 0},
		{[]string{"outlivesMain"}, "last\n", 0},
	} {
		t.Run(test.args[0], func(t *testing.T) {
			r := runCase(t, nil, test.args...)
			r.expect(t, test.output, test.exitCode)
			if threads := test.args[0] == "threads" || test.args[0] == "outlivesMain"; r.Threads != threads || r.Notes != nil {
				t.Errorf("got %+v", r.Outcome)
			}
		})
	}
}

func TestACallHasItsCallers(t *testing.T) {
	names := functions(t, runCase(t, nil, "arguments").last.Stack)
	if i := slices.Index(names, "arguments"); i < 0 || names[i+1] != "main" {
		t.Errorf("got %v", names)
	}
}

func TestInput(t *testing.T) {
	runCase(t, func(o *Options) { o.Stdin = strings.NewReader(strings.Repeat("12 ", 100_000)) }, "sum").expect(t, "1200000", 0)
	runCase(t, func(o *Options) { o.Stdin = iotest.OneByteReader(strings.NewReader("40 2")) }, "sum").expect(t, "42", 0)
}

func TestAPromptComesBeforeItsAnswerIsRead(t *testing.T) {
	reader, writer := io.Pipe()
	defer writer.Close()
	runCase(t, func(o *Options) {
		record := o.OnOutput
		o.Stdin, o.OnOutput = reader, func(stream Stream, text []byte) {
			record(stream, text)
			go io.WriteString(writer, "you\n") //nolint:errcheck // the second is never read
		}
	}, "prompt").expect(t, "name? hello you\n", 0)
}

func TestCancelling(t *testing.T) {
	reader, writer := io.Pipe()
	defer writer.Close()
	for _, name := range []string{"spins", "prompt", "waitsInHandler"} {
		ctx, cancel := context.WithCancel(t.Context())
		options := Options{Args: []string{name}, Stdin: reader, Time: 1 << 50, Memory: 1 << 20, Output: 100}
		options.AllowUnconfined = allowUnconfined
		options.OnOutput = func(Stream, []byte) { go cancel() }
		if _, err := Run(ctx, executable(t), options, &result{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
		cancel()
	}
}

func TestTouches(t *testing.T) {
	r := runCase(t, nil, "touches")
	r.expect(t, "text 5", 0)
	want := []Fault{{Address: deviceAddress + 8}, {Address: deviceAddress + pageSize, Write: true}, {Address: deviceAddress + 12, Write: true}}
	if !slices.EqualFunc(r.touches, want, func(got, want Fault) bool {
		return got.Address == want.Address && got.Write == want.Write && functions(t, got.Stack)[0] == "touches"
	}) {
		t.Errorf("got %+v", r.touches)
	}
}

func TestCrashes(t *testing.T) {
	for name, want := range map[string]struct {
		Fault
		says string
	}{
		"storeToDevice":    {Fault: Fault{Signal: syscall.SIGSEGV, Address: deviceAddress + 4, Write: true}},
		"smashedStack":     {Fault: Fault{Signal: syscall.SIGSEGV, Address: deviceAddress, Write: true}},
		"inMemcpy":         {Fault: Fault{Signal: syscall.SIGSEGV, Address: deviceAddress}},
		"inPrintf":         {Fault: Fault{Signal: syscall.SIGSEGV, Address: deviceAddress}},
		"nullCall":         {Fault: Fault{Signal: syscall.SIGSEGV}},
		"recurses":         {Fault: Fault{Signal: syscall.SIGSEGV, Write: true, StackOverflow: true}},
		"recursesInThread": {Fault: Fault{Signal: syscall.SIGSEGV, Write: true, StackOverflow: true}},
		"hugeFrame":        {Fault: Fault{Signal: syscall.SIGSEGV, Write: true, StackOverflow: true}},
		"divide":           {Fault: Fault{Signal: syscall.SIGFPE}},
		"aborts":           {Fault: Fault{Signal: syscall.SIGABRT}},
		"asserts":          {Fault{Signal: syscall.SIGABRT}, "Assertion `sink' failed"},
		"throws":           {Fault{Signal: syscall.SIGABRT}, "no luck"},
		"doubleFree":       {Fault{Signal: syscall.SIGABRT}, "double free"},
	} {
		t.Run(name, func(t *testing.T) {
			r := runCase(t, nil, name)
			printed := strings.Contains(r.output, "so far") && strings.Contains(r.output, want.says)
			if r.Crash == nil || r.ExitCode != 128+int(want.Signal) || !printed {
				t.Fatalf("got %q, %+v, %v", r.output, r.Outcome, r.err)
			}
			got := *r.Crash
			// The C library may read the end of a few bytes first.
			isNear := got.Address-want.Address < 8 || want.StackOverflow
			if got.Signal != want.Signal || !isNear || got.Write != want.Write || got.StackOverflow != want.StackOverflow {
				t.Errorf("got %+v", got)
			}
			if names := functions(t, got.Stack); !slices.Contains(names, name) {
				t.Errorf("the stack is %v", names)
			}
		})
	}
}

func TestRunsAreAlike(t *testing.T) {
	first := runCase(t, nil, "surroundings")
	if len(strings.Fields(first.output)) != 13 {
		t.Fatalf("got %q, %+v, %v", first.output, first.Outcome, first.err)
	}
	runCase(t, nil, "surroundings").expect(t, first.output, 0)
}

func BenchmarkCall(b *testing.B) {
	executable(b)
	b.ResetTimer()
	runCase(b, nil, "repeat", strconv.Itoa(b.N))
}

func BenchmarkCopy(b *testing.B) {
	executable(b)
	b.SetBytes(2 * 64 << 20)
	b.ResetTimer()
	runCase(b, func(o *Options) { o.Memory = 128 << 20 }, "bigCopies", strconv.Itoa(b.N))
}

func BenchmarkStart(b *testing.B) {
	executable(b)
	for b.Loop() {
		runCase(b, nil, "sum")
	}
}
