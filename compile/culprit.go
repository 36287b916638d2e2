package compile

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"ptxplay/compile/internal/catalog"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/signature"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/sandbox"
)

// maxSuspects bounds the forms of instruction that are tried alone.
const maxSuspects = 500

// A suspect is an instruction that llc may have failed on.
type suspect struct {
	function    llvmir.Function
	instruction llvmir.Tokens
	// alone is a module with no other instruction.
	alone string
}

// explainBackEnd rewords the first error of a build that llc failed: on which line, and which target would do.
// It leaves the error as it is when time runs short.
func (r *request) explainBackEnd(ctx context.Context, failed, twin build, list []Diagnostic) {
	last := failed.last()
	at := slices.IndexFunc(list, func(d Diagnostic) bool { return d.Severity == diag.Error })
	if at < 0 || last.tool != llcTool || last.Ending == sandbox.Succeeded || message.IsSyntax(last.Stderr) {
		return
	}
	if strings.Contains(last.Stderr, "llvm.threadlocal.address") || strings.Contains(last.Stderr, "GlobalTLSAddress") {
		list[at].Message = "PTX has no thread-local variables; use a local one, or remove thread_local to share it among all threads"
		if m := failed.written; m != nil {
			keyword := slices.IndexFunc(m.Tokens, func(t llvmir.Token) bool { return t.Text == "thread_local" })
			list[at].Line, list[at].Column = m.Tokens.At(keyword).Line, 0
		}
		return
	}
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithTimeout(ctx, time.Until(deadline)*3/4)
	defer cancel()

	d, written := &list[at], len(failed.stages) == 1
	module := failed.final
	if !written && twin.final != nil {
		module = twin.final
	}
	p, subject := prober{request: r, module: failed.final.Source}, ""
	if culprit, found := r.findCulprit(ctx, failed, module); found {
		p.module, subject = culprit.alone, "this "+culprit.instruction.Operation()[0].Text
		if call, isCall := culprit.instruction.AsCall(); isCall {
			subject = call.Callee.Name()
		}
		if first := culprit.instruction[0]; written {
			d.Line, d.Column = module.Origin(first.Line, module.Column(first))
		} else {
			d.Line, d.Column = module.Locator(r.files.Line)(culprit.function, culprit.instruction), 0
		}
	}
	if target := catalog.OtherTarget(subject); target != "" {
		d.Message, d.Details = fmt.Sprintf("%s is an intrinsic of the %s target, and PTX has nothing for it", subject, target), ""
		return
	}
	lowest := p.lowestTarget(ctx, r.settings.Target.SM)
	switch {
	case subject != "" && message.HasNoCode(last.Stderr) && p.err != nil:
		d.Message = fmt.Sprintf("LLVM has no PTX for %s with these operands on %s", subject, r.settings.Target.SM)
	case p.err != nil, lowest == Target{SM: r.settings.Target.SM, PTX: failed.version}:
	case lowest.SM != "" && subject != "":
		r.sayNeeds(d, subject, lowest)
	case lowest.SM != "" && d.Details == "":
		r.sayNeeds(d, strings.TrimRight(d.Message, ".!")+"; the source", lowest)
	case lowest.SM != "":
		r.sayNeeds(d, "this code", lowest)
	case subject != "" && message.HasNoCode(last.Stderr):
		d.Message = fmt.Sprintf("LLVM has no PTX for %s with these operands, on any architecture", subject)
	}
}

// findCulprit has llc compile each form of instruction in a function of its own, and sees where it stops.
func (r *request) findCulprit(ctx context.Context, failed build, module *llvmir.Module) (suspect, bool) {
	types := module.NamedTypes()
	definitions := strings.Join(slices.Sorted(maps.Values(types)), "\n") + "\n"
	blamed := message.FailedFunction(failed.last().Stderr)
	var suspects []suspect
	var all strings.Builder
	seen := map[string]bool{"": true}
	for _, f := range module.Functions {
		if blamed != "" && blamed != signature.PTXName(f) {
			continue
		}
		for _, instruction := range f.Instructions {
			if form := instruction.Isolated(types); !seen[form] && len(suspects) < maxSuspects {
				seen[form] = true
				all.WriteString(llvmir.Alone(fmt.Sprint("suspect", len(suspects)), form, types))
				suspects = append(suspects, suspect{f, instruction, definitions + llvmir.Alone("suspect", form, types)})
			}
		}
	}
	output, err := r.pool.Run(ctx, r.tools.BackEnd(r.settingsOf(failed.variant)), definitions+all.String())
	i, notNumber := strconv.Atoi(strings.TrimPrefix(message.FailedFunction(output.Stderr), "suspect"))
	if err != nil || notNumber != nil || i >= len(suspects) {
		return suspect{}, false
	}
	return suspects[i], true
}
