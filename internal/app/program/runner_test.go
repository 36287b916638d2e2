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
)

func TestTheTimelineSpeaksAsTheSourceDoes(t *testing.T) {
	var sent []Entry
	outcome := mustRun(t, NewRunner(0), buildCase(t, "correct.cu", "sum", "10"), Options{OnEvent: func(e Event) {
		if e.Entry != nil {
			sent = append(sent, *e.Entry)
		}
	}})
	source := readTestdata(t, "correct.cu")
	start := strings.Count(source[:strings.Index(source, "CASE(sum)")], "\n") + 1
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
	if args := outcome.Launches[0].Args; !slices.Equal(args, []Argument{{"v", "d_in + 2"}, {"by", "10"}}) {
		t.Errorf("the arguments are %v", args)
	}
}

// valuesAt reads the memory of a parameter at a step.
func valuesAt(t *testing.T, opened *Opened, step int64, param string) (values [4]int32) {
	t.Helper()
	if err := opened.Seek(t.Context(), step); err != nil {
		t.Fatal(err)
	}
	regions := opened.State().Regions
	opened.NameRegions(regions)
	for _, region := range regions {
		if region.Space == "global" && region.Name == param {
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
	for name, runner := range map[string]*Runner{"after a run": ran, "after a restart": NewRunner(64 << 20), "with no room": NewRunner(0)} {
		opened, err := runner.Open(t.Context(), built, 2, Options{})
		if err != nil {
			t.Fatal(name, err)
		}
		out, in := valuesAt(t, opened, math.MaxInt64, "out"), valuesAt(t, opened, 0, "in")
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
