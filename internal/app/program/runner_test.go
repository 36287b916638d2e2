package program

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"ptxplay/emulate"
	"ptxplay/internal/app/workbench"
	"ptxplay/internal/base/limits"
)

func TestTheTimelineSpeaksAsTheSourceDoes(t *testing.T) {
	var sent []Entry
	outcome := mustRun(t, NewRunner(0), buildCase(t, "correct.cu", "sum", "10"), Options{OnEvent: func(e Event) {
		if e.Entry != nil {
			sent = append(sent, *e.Entry)
		}
	}})
	start := slices.Index(strings.Split(readTestdata(t, "correct.cu"), "\n"), "CASE(sum) {") + 1
	var got []string
	for _, e := range outcome.Timeline {
		got = append(got, fmt.Sprintf("%s+%d %s %s", e.At.File, e.At.Line-start, e.Kind, e.Summary))
	}
	want := []string{
		"+4 allocate d_in: 4 × int", "+4 allocate d_out: 4 × int", "+5 copy host → d_in, 16 bytes", "+6 launch add<<<1, 2>>>",
		"+7 launch twice<<<1, 4>>>", "+8 wait the whole device", "+9 free d_in",
	}
	if !slices.Equal(got, want) || !slices.Equal(sent, outcome.Timeline) {
		t.Errorf("the timeline is %q, and %d entries were sent", got, len(sent))
	}
	if outcome.Timed {
		t.Error("a program that reads no clock counts as timed")
	}
	if args := outcome.Launches[0].Args; !slices.Equal(args, []Argument{{"v", "d_in + 2"}, {"by", "10"}}) {
		t.Errorf("the arguments are %v", args)
	}
}

// valuesAt reads the memory of a buffer at a step.
func valuesAt(t *testing.T, opened *Opened, step int64, name string) (values [4]int32) {
	t.Helper()
	if err := opened.Seek(t.Context(), step); err != nil {
		t.Fatal(err)
	}
	regions := opened.State().Regions
	opened.NameRegions(regions)
	for _, region := range regions {
		if region.Space == "global" && region.Name == name {
			data, _ := opened.Memory(emulate.Span{Space: "global", Address: region.Address, Size: region.Size})
			if _, err := binary.Decode(data, binary.LittleEndian, &values); err != nil {
				t.Fatal(err)
			}
		}
	}
	return values
}

func TestALaunchOpensWithOrWithoutARecording(t *testing.T) {
	built := buildCase(t, "correct.cu", "sum", "10")
	ran := NewRunner(64 << 20)
	mustRun(t, ran, built, Options{Checks: true})
	if !ran.IsRecorded(built, 2, Options{}) || ran.IsRecorded(buildCase(t, "correct.cu", "sum", "11"), 2, Options{}) {
		t.Error("a recording is for its own input, and no other")
	}
	for name, runner := range map[string]*Runner{"recorded": ran, "restarted": NewRunner(64 << 20), "with no room": NewRunner(0)} {
		opened, err := runner.Open(t.Context(), built, 2, Options{})
		if err != nil {
			t.Fatal(name, err)
		}
		out, in := valuesAt(t, opened, math.MaxInt64, "d_out"), valuesAt(t, opened, 0, "d_in")
		if in != [4]int32{1, 2, 13, 14} || out != [4]int32{2, 4, 26, 28} || opened.Launch.Kernel != "twice" {
			t.Errorf("%s, %s makes %v of %v", name, opened.Launch.Kernel, out, in)
		}
		_, err = runner.Open(t.Context(), built, 3, Options{})
		if _, refused := errors.AsType[*workbench.RequestError](err); !refused {
			t.Errorf("%s, a launch that is never made gives %v", name, err)
		}
	}
}

func TestRecordingsStayWithinTheirBudget(t *testing.T) {
	first := buildCase(t, "correct.cu", "sum", "0")
	runner := NewRunner(5 * first.Bytes() / 2)
	var last *Built
	for input := range 4 {
		last = buildCase(t, "correct.cu", "sum", fmt.Sprint(input))
		mustRun(t, runner, last, Options{})
	}
	if runner.bytes > runner.budget || runner.IsRecorded(first, 1, Options{}) || !runner.IsRecorded(last, 1, Options{}) {
		t.Errorf("%d recordings hold %d of %d bytes", runner.recordings.Len(), runner.bytes, runner.budget)
	}
}

func TestAStoppedProgramKeepsWhatItDid(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	outcome, err := NewRunner(0).Run(ctx, buildCase(t, "mistakes.cu", "tooManyLaunches", ""), Options{OnEvent: func(Event) { stop() }})
	if err != nil || outcome.Status != workbench.Limit || outcome.Limit != Stopped || !strings.HasPrefix(outcome.Stdout, "kernel 7\n") {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

func TestALongLoopLeavesRoomForLaterLaunches(t *testing.T) {
	built := buildCase(t, "correct.cu", "loopThenAnother", "")
	runner := NewRunner(built.Bytes() + 8<<20)
	if outcome := mustRun(t, runner, built, Options{}); !outcome.Timed {
		t.Error("a program that times its launches by the host's clock is not flagged")
	}
	for launch, want := range map[int]bool{2: true, 20: false, 21: true} {
		if runner.IsRecorded(built, launch, Options{}) != want {
			t.Errorf("launch %d is recorded: %v", launch, !want)
		}
	}
}

func TestALimitIsNamedAndKeepsTheOutputSoFar(t *testing.T) {
	for _, c := range []struct {
		name   string
		within limits.Limits
		limit  string
		stdout string
	}{
		{"tooManyLaunches", limits.Limits{Output: 20}, "output", "kernel 7\nkernel 7\nke"},
		{"tooManyLaunches", limits.Limits{Launches: 1}, "launches", "kernel 7\n"},
		{"tooMuchMemory", limits.Limits{}, "program-memory", "so far\n"},
		{"tooManyThreads", limits.Limits{}, "threads", ""},
	} {
		outcome := mustRun(t, NewRunner(0), buildCase(t, "mistakes.cu", c.name, ""), Options{Limits: c.within})
		if outcome.Status != workbench.Limit || outcome.Limit != c.limit || outcome.Stdout != c.stdout {
			t.Errorf("%s gives %s, %q and %q; want %q and %q", c.name, outcome.Status, outcome.Limit, outcome.Stdout, c.limit, c.stdout)
		}
	}
}
