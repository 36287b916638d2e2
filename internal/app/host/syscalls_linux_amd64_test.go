package host

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"ptxplay/internal/base/sandbox"
)

// mayReachKernel is the most that SECURITY.md lets a program without a folder do.
func mayReachKernel(call sandbox.SystemCall, pid int) bool {
	args := call.Args
	switch call.Number {
	case unix.SYS_BRK, unix.SYS_EXIT:
		return true
	case unix.SYS_TGKILL:
		return args[0] == uint64(pid)
	case unix.SYS_CLONE:
		return args[0]&unix.CLONE_THREAD != 0
	case unix.SYS_FUTEX:
		return slices.Contains([]uint64{0, 1, 9, 10}, args[1]&0x7f) // waits and wakes
	case unix.SYS_MMAP:
		isPrivate := args[3]&(unix.MAP_TYPE|unix.MAP_ANONYMOUS|unix.MAP_GROWSDOWN|unix.MAP_HUGETLB) == unix.MAP_PRIVATE|unix.MAP_ANONYMOUS
		return isPrivate && (args[0] == 0 || args[0] >= 0x5000_0000_0000)
	}
	return false
}

// The verdicts are never sent, so none of these calls is made.
func TestAnySystemCallGetsASafeVerdict(t *testing.T) {
	file, shared, err := openSharedMemory(pageSize)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	defer unix.Munmap(shared.bytes) //nolint:errcheck // it is a whole mapping
	options := Options{Time: time.Minute, Memory: 32 << 20}
	policy, _ := policyFor(options)
	child, err := sandbox.StartSupervised(t.Context(), policy, sandbox.Command{Path: "idle", Attachment: string(executable(t))}, file)
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	word := rapid.OneOf(rapid.Uint64(), rapid.Uint64Range(0, 12), rapid.SampledFrom([]uint64{
		0x11, 0x21, 0x22, 0x32, 0x122, 1000, 1 << 63, 1<<64 - 1, deviceAddress, ownAddresses, uint64(child.Pid()),
	}))
	rapid.Check(t, func(t *rapid.T) {
		const outputLimit = 100
		ctx, stop := context.WithCancelCause(context.Background())
		defer stop(nil)
		memory, printed := make(flatMemory, 2048), 0
		copy(memory, rapid.SliceOf(rapid.Byte()).Draw(t, "memory"))
		r := &run{ctx: ctx, child: child, handler: &recorder{}, options: options, random: rand.NewChaCha8([32]byte{})}
		r.Process = Process{memory: memory, shared: shared, stop: stop, outputLeft: outputLimit}
		r.onOutput = func(_ Stream, text []byte) { printed += len(text) }
		for range 3 {
			args := [6]uint64(rapid.SliceOfN(word, 6, 6).Draw(t, "args"))
			for number := range int32(500) {
				call, before := sandbox.SystemCall{Number: number, Args: args}, r.Now()
				if r.decide(call) == allowed && !mayReachKernel(call, child.Pid()) {
					t.Fatalf("%+v is allowed", call)
				}
				if r.Now() < before || printed > outputLimit || len(r.outcome.Notes) > maxNotes {
					t.Fatalf("after %+v the clock is %v, %d bytes are printed and there are %d notes", call, r.Now(), printed, len(r.outcome.Notes))
				}
			}
		}
	})
}
