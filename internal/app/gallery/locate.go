package gallery

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"ptxplay/emulate"
	"ptxplay/internal/app/workbench"
)

// ErrUnreached means that the toolchain at hand does not give a run with the stop in it.
var ErrUnreached = errors.New("cannot be reached")

// instructionName skips a line's label and guard.
var instructionName = regexp.MustCompile(`^\s*(?:[\w$]+:\s+)?(?:@\S+\s+)?([\w.:]+)`)

// Locate gives the state at each stop. Step numbers depend on the LLVM that is installed, so a tour cannot hold them.
func (t Tour) Locate(ctx context.Context, bench *workbench.Workbench, all []Example) ([]emulate.State, error) {
	states := make([]emulate.State, len(t.Stops))
	var example Example
	var build *workbench.Build
	for i, stop := range t.Stops {
		var err error
		if stop.Example != example.ID {
			if example, err = stop.example(all); err != nil {
				return nil, err
			}
			if build, err = bench.Build(ctx, example.Document); err != nil {
				return nil, err
			}
		}
		if states[i], err = stop.locate(ctx, build, example); err != nil {
			return nil, fmt.Errorf("stop %d of the tour %w", i+1, err)
		}
	}
	return states, nil
}

func (s Stop) locate(ctx context.Context, build *workbench.Build, example Example) (emulate.State, error) {
	if failure := build.Failure(); failure != nil {
		return emulate.State{}, fmt.Errorf("%w: %s", ErrUnreached, failure.Message)
	}
	session, err := build.Debug(ctx, example.Launch, emulate.Options{})
	if err == nil {
		err = session.Select(emulate.Thread{Index: s.Thread})
	}
	if err != nil {
		return emulate.State{}, fmt.Errorf("%w: %w", ErrUnreached, err)
	}
	lines := strings.Split(build.PTX, "\n")
	state := session.State()
	for seen := 0; s.After != "" && seen < max(s.Occurrence, 1); {
		if state.Result != nil || state.Step > 0 && state.Line == 0 {
			return state, fmt.Errorf("%w: in the example %s, thread %d runs %s only %d times", ErrUnreached, example.ID, s.Thread, s.After, seen)
		}
		if err := session.Move(ctx, emulate.StepInto); err != nil {
			return state, fmt.Errorf("was not run: %w", err)
		}
		if state = session.State(); state.LastLine > 0 && s.matches(lines[state.LastLine-1]) {
			seen++
		}
	}
	return state, nil
}

func (s Stop) matches(line string) bool {
	name := instructionName.FindStringSubmatch(line)
	if name == nil {
		return false
	}
	matched, _ := path.Match(s.After, name[1]) // A malformed pattern matches nothing, which is reported.
	return matched
}
