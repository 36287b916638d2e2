package host

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"strings"
	"testing"
	"time"
)

func TestLimits(t *testing.T) {
	for limit, names := range map[Limit][]string{
		TimeLimit:   {"spins", "callsForEver", "stopsItself", "waitsInHandler", "ignoresSignals"},
		MemoryLimit: {"smallAllocations", "oneAllocation", "readOnlyMappings", "sharedAndOwn", "ownAndShared", "sharedAlone"},
		OutputLimit: {"floods", "floodsByHandler"},
	} {
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				r := &result{}
				if limit != TimeLimit {
					r = runCase(t, nil, name)
				}
				// A busy machine may need longer to start the program.
				for allowed := 20 * time.Millisecond; limit == TimeLimit && r.output == "" && allowed < time.Minute; allowed *= 2 {
					r = runCase(t, func(o *Options) { o.Time = allowed }, name)
				}
				if r.err != nil || r.Limit != limit || r.Crash != nil || !strings.HasPrefix(r.output, "started\n") {
					t.Errorf("got %q, %+v, %v", r.output, r.Outcome, r.err)
				}
				if printed := len(strings.Trim(strings.Replace(r.output, "<", "", 1), ">")); limit == OutputLimit && printed != 1000 {
					t.Errorf("%d bytes were printed", printed)
				}
			})
		}
	}
}

func TestVariablesCountAsMemory(t *testing.T) {
	program := bytes.Clone(executable(t))
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		t.Fatal(err)
	}
	const headerSize, segmentSize, memorySizeOffset = 64, 56, 40
	for i, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_W != 0 {
			binary.LittleEndian.PutUint64(program[headerSize+i*segmentSize+memorySizeOffset:], 1<<30)
		}
	}
	outcome, err := Run(t.Context(), program, Options{Time: time.Minute, Memory: 32 << 20}, &result{})
	if err != nil || outcome.Limit != MemoryLimit {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

func TestThreadsAreCounted(t *testing.T) {
	r := runCase(t, func(o *Options) { o.Memory = 256 << 20 }, "threadFlood")
	r.expect(t, "64", 0)
	if len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "64 at once") {
		t.Errorf("got %q", r.Notes)
	}
}

func TestBadArguments(t *testing.T) {
	for _, arg := range []string{"a\x00b", strings.Repeat("a", maxArgsBytes)} {
		if r := runCase(t, nil, "streams", arg); r.err == nil || !strings.Contains(r.err.Error(), "arguments must be") {
			t.Errorf("got %v", r.err)
		}
	}
	// These are the longest once they are quoted for the sandbox.
	runCase(t, nil, "sum", strings.Repeat("\x01", maxArgsBytes-4)).expect(t, "0", 0)
}
