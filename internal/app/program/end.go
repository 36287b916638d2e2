package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"syscall"

	"ptxplay/internal/app/host"
	"ptxplay/internal/app/workbench"
	"ptxplay/internal/base/diag"
)

// The limits that several places reach, by the names of their flags.
const (
	timeLimit   = "program-time"
	memoryLimit = "program-memory"
	outputLimit = "output"
)

const (
	// signalExit is what a shell adds to a signal's number.
	signalExit = 128
	// nullBytes is how far from zero an address is taken for a null pointer.
	nullBytes = 1 << 16
	// blockHeaderBytes is how far before a block free and delete look.
	blockHeaderBytes = 16
)

func (r *run) pastOutput() *endError {
	return pastLimit(outputLimit, "the program prints more than %s", r.limits.Output)
}

// pastTime takes the end of the launch that was cut short, or nil.
func (r *run) pastTime(inLaunch *endError) *endError {
	end := pastLimit(timeLimit, "the program ran for more than %s", r.limits.ProgramTime)
	if inLaunch != nil && r.progress.Launch > 0 {
		end.at = inLaunch.at
		end.message += fmt.Sprintf(", and was in launch %d (%s)", r.progress.Launch, r.progress.Kernel)
	}
	end.message += "; look for an endless loop, or use smaller sizes"
	return end
}

// conclude gives the outcome its status. The error is one that is not the program's doing.
func (r *run) conclude(ctx context.Context, ended host.Outcome, err error) error {
	for _, note := range ended.Notes {
		r.diagnose(diag.Note, nowhere, "%s", note)
	}
	r.outcome.ExitCode = ended.ExitCode
	r.noticeClock()
	end, _ := errors.AsType[*endError](err)
	switch {
	case ctx.Err() != nil:
		end = pastLimit(Stopped, "the program was stopped")
	case ended.Limit == host.TimeLimit:
		end = r.pastTime(end)
	case ended.Limit == host.MemoryLimit:
		end = pastLimit(memoryLimit, "host code needs more than %s of memory; use smaller sizes", r.limits.ProgramMemory)
	case ended.Limit == host.OutputLimit:
		end = r.pastOutput()
	case end != nil:
	case errors.Is(err, host.ErrMalformed):
		end = hostFault("%v", err)
	case err != nil:
		return err
	case ended.Crash != nil:
		end = r.crash(*ended.Crash)
	default:
		r.checkEnd()
		return nil
	}
	if end.status != workbench.Fault {
		r.showCutShort()
	}
	r.outcome.Status, r.outcome.Message, r.outcome.Limit = end.status, end.message, end.limit
	r.outcome.ExitCode = cmp.Or(end.exitCode, ended.ExitCode, 1)
	r.diagnose(diag.Error, end.at, "%s", end.message)
	return nil
}

// showCutShort gives the output of launches that the program had no chance to wait for.
func (r *run) showCutShort() {
	for _, p := range r.unshown {
		if text := p.stdout; r.options.Unbounded {
			r.output.write(host.Stdout, []byte(text))
		} else {
			r.output.write(host.Stdout, []byte(text[:min(len(text), r.output.room)]))
		}
	}
}

func (r *run) crash(fault host.Fault) *endError {
	_, at := r.locate(fault.Stack)
	end := &endError{status: workbench.Fault, at: at}
	switch signal := fault.Signal; {
	case fault.StackOverflow:
		end.message = "host code overflowed its stack; check for endless recursion, and allocate large arrays with malloc or std::vector"
	case signal == syscall.SIGSEGV && !fault.HasAddress:
		end.message = "host code used a pointer that is no address; it may never have been set, or been overwritten"
	case signal == syscall.SIGSEGV || signal == syscall.SIGBUS:
		end.message = r.explainAccess("host code", at, fault.Address, fault.Write)
	case signal == syscall.SIGABRT:
		end.message = "host code aborted, as it does on a failed assert, an uncaught exception or a damaged heap; see its stderr"
	case signal == syscall.SIGFPE:
		end.message = "host code divided an integer by zero"
	case signal == syscall.SIGILL:
		end.message = "host code reached an illegal instruction, as it does at the end of a function that should return a value"
	default:
		end.message = fmt.Sprintf("host code was ended by a signal: %v", signal)
	}
	return end
}

// crashInCall is for a pointer that the program gave the runtime.
func (r *run) crashInCall(c *call, bad *badPointerError) *endError {
	message := r.explainAccess(c.subject+", as host code,", c.at, bad.address, bad.write)
	return &endError{status: workbench.Fault, at: c.at, message: message, exitCode: signalExit + int(syscall.SIGSEGV)}
}

// explainAccess says why host code could not reach an address. That is a finding too, if the memory is the runtime's.
func (r *run) explainAccess(who string, at diag.Position, address uint64, write bool) string {
	var message string
	var other diag.Position
	switch a, verb := r.allocationNear(address), verbOf(write); {
	case a == nil && r.device.WasAllocated(address):
		message = fmt.Sprintf("%s %s %#x, which is device memory or has been freed", who, verb, address)
	case a == nil && address < nullBytes:
		return fmt.Sprintf("%s %s through a null pointer", who, verb)
	case a == nil:
		return fmt.Sprintf("%s %s memory at %#x, not all of which is the program's; check the index or the size", who, verb, address)
	case !write && a.address-address <= blockHeaderBytes && address != a.address && r.sources.freesAt(at):
		other = a.at
		message = fmt.Sprintf("%s gives %s, which is %s memory, to free or delete; free it with %s", who, a.name, a.kind, a.freedBy())
	case a.freedAt != nil && a.kind != deviceMemory:
		other = *a.freedAt
		message = fmt.Sprintf("%s %s %s, which was freed%s; free it after its last use", who, verb, a.item(address), onLine(other, at))
	case a.isShared():
		other = a.at
		message = fmt.Sprintf("%s %s %s, outside %s, which holds %s; check the index", who, verb, a.item(address), a.name, a.extent())
	default:
		other = a.at
		message = fmt.Sprintf("%s %s %s, which is device memory; copy it with cudaMemcpy, or allocate it with cudaMallocManaged",
			who, verb, a.item(address))
	}
	r.find(HostAccess, at, other, "%s", message)
	return message
}
