package gallery

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxplay/emulate"
	"ptxplay/internal/app/program"
	"ptxplay/internal/base/number"
)

var quotedNumber = regexp.MustCompile("`(-?(?:[0-9][^`]*|inf|nan))`")

func TestEachStopIsReachedAndItsPromptIsTrue(t *testing.T) {
	examples, bench := setUp(t)
	tours, err := LoadTours(examples)
	if err != nil || len(tours) < 3 {
		t.Fatalf("%d tours: %v", len(tours), err)
	}
	for _, tour := range tours {
		t.Run(tour.ID, func(t *testing.T) {
			t.Parallel()
			states, err := tour.Locate(t.Context(), Bench{Workbench: bench, Runner: program.NewRunner(0)}, examples)
			if missing := bench.Toolkit().Missing; tour.RunsProgram() && missing != "" {
				if !errors.Is(err, ErrUnreached) || !strings.Contains(err.Error(), missing) {
					t.Errorf("without the toolkit: %v", err)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			for i, stop := range tour.Stops {
				if i > 0 && isSameRun(stop, tour.Stops[i-1]) && states[i].Step <= states[i-1].Step {
					t.Errorf("%q is at step %d, so stepping does not lead there from step %d", stop.Title, states[i].Step, states[i-1].Step)
				}
				checkPrompt(t, stop, states[i].Registers)
			}
		})
	}
}

func isSameRun(a, b Stop) bool { return a.Example == b.Example && a.Launch == b.Launch }

func checkPrompt(t *testing.T, stop Stop, registers []emulate.Register) {
	t.Helper()
	if stop.Title == "" || stop.Prompt == "" {
		t.Errorf("a stop in %s needs a title and a prompt", stop.Example)
	}
	for _, quote := range quotedNumber.FindAllStringSubmatch(stop.Prompt, -1) {
		if !slices.Contains(stop.Read, quote[1]) && !slices.Contains(stop.Wrote, quote[1]) {
			t.Errorf("%q quotes %s, which is in neither read nor wrote", stop.Title, quote[1])
		}
	}
	for _, value := range stop.Read {
		if !slices.ContainsFunc(registers, func(r emulate.Register) bool { return r.JustRead && holds(r, value) }) {
			t.Errorf("%q did not read %s: %+v", stop.Title, value, registers)
		}
	}
	for _, value := range stop.Wrote {
		if !slices.ContainsFunc(registers, func(r emulate.Register) bool { return r.JustWritten && holds(r, value) }) {
			t.Errorf("%q did not write %s: %+v", stop.Title, value, registers)
		}
	}
}

func holds(register emulate.Register, value string) bool {
	bits, err := number.Parse(number.Type(register.Type), value)
	return err == nil && bits == register.Value
}

func TestAStopBeyondTheRunIsRefused(t *testing.T) {
	examples, bench := setUp(t)
	tour := Tour{Stops: []Stop{{Example: "narrow-overflow", After: "cvt.*", Occurrence: 3}}}
	_, err := tour.Locate(t.Context(), Bench{Workbench: bench}, examples)
	if !errors.Is(err, ErrUnreached) || !strings.Contains(err.Error(), "thread 0 runs cvt.* only 2 times") {
		t.Errorf("got %v", err)
	}
}
