package emulate

import (
	"cmp"
	"slices"
	"strings"

	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/number"
)

// State is a moment of a session, as the selected thread sees it.
type State struct {
	Step   int64
	Thread Thread
	// Line is the thread's next instruction, or 0 once it has exited. LastLine is the one before.
	Line, LastLine int
	// Stack starts with the innermost call.
	Stack     []Frame
	Registers []Register
	// Result is set at the end of the run.
	Result *Result
}

// Frame is a call in progress.
type Frame struct {
	Function string
	Line     int
}

// Register is one register of the innermost call.
type Register struct {
	Name, Declared string
	// Type is what the instruction that wrote the register took it for. Where that was bare bits, it is what its readers agree on.
	Type  string
	Value uint64
	// Written is false while the value means nothing.
	Written, JustRead, JustWritten bool
}

// State describes the present moment.
func (s *Session) State() State {
	state := State{Step: s.view.Step, Thread: Thread(s.thread)}
	if s.view.Ended {
		state.Result = resultOf(s.timeline.Scout)
	}
	w, lane := s.warp(), s.thread.Lane()
	if w == nil {
		return state
	}
	frame := w.Root
	if group := w.GroupOf(lane); group != nil {
		frame, state.Line = group.Frame, group.Op().Line
		for call, pc := frame, group.PC; call != nil; call, pc = call.Caller, call.CallPC {
			state.Stack = append(state.Stack, Frame{call.Function.Name, call.Function.Ops[pc].Line})
		}
	}
	last := s.view.Program.Ops[w.Last[lane].Op]
	if last != nil {
		state.LastLine = last.Line
	}
	state.Registers = registers(s.view.Program, frame, lane, w.Last[lane])
	return state
}

func registers(program *machine.Program, frame *machine.Frame, lane int, last machine.Visit) []Register {
	function := frame.Function
	all := make([]Register, len(function.Slots))
	readAs := readerTypes(function)
	for slot, info := range function.Slots {
		writer, t := frame.Writers[slot][lane], info.Type
		if writer > 0 {
			for _, use := range program.Ops[writer].Writes {
				if use.Slot == machine.Slot(slot) {
					t = use.Type
				}
			}
		}
		if t.Kind() == number.Untyped && readAs[slot].Bits() == t.Bits() {
			t = readAs[slot]
		}
		all[slot] = Register{Name: info.Name, Declared: string(info.Type), Type: string(t), Value: frame.Regs[slot][lane], Written: writer != 0}
	}
	// After a call, a return or an exit from a callee, the last instruction's slots are another frame's.
	if op := program.Ops[last.Op]; op != nil && (last.Skipped || op.Flow != machine.Call && op.Flow != machine.Return && op.Flow != machine.Exit) {
		markUses(all, op, last.Skipped)
	}
	named := slices.DeleteFunc(all, func(r Register) bool { return r.Name == "" })
	slices.SortStableFunc(named, func(a, b Register) int { return compareNames(a.Name, b.Name) })
	return named
}

func markUses(bySlot []Register, op *machine.Op, skipped bool) {
	if op.Guard != machine.NoSlot {
		bySlot[op.Guard].JustRead = true
	}
	if skipped {
		return
	}
	for _, use := range op.Reads {
		bySlot[use.Register].JustRead = true
	}
	for _, use := range op.Writes {
		bySlot[use.Slot].JustWritten = bySlot[use.Slot].Written
	}
}

// readerTypes gives, by slot, the type that all typed readers take a register for. LLVM loads even floats as .b32.
func readerTypes(function *machine.Function) []number.Type {
	const disputed = "disputed"
	types := make([]number.Type, len(function.Slots))
	for i := range function.Ops {
		for _, use := range function.Ops[i].Reads {
			switch known := &types[use.Register]; {
			case use.Type.Kind() == number.Untyped:
			case *known == "":
				*known = use.Type
			case *known != use.Type:
				*known = disputed
			}
		}
	}
	return types
}

// compareNames puts %r2 before %r10.
func compareNames(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
