package compile

import (
	"context"
	"slices"

	"ptxplay/compile/internal/message"
	"ptxplay/internal/base/sandbox"
)

// higherVersionMayCure reports whether a build failed in a way that can depend on the PTX version.
func (p *pipeline) higherVersionMayCure(b build) bool {
	if b.err != nil || b.succeeded() || p.overLimit(b) != nil {
		return false
	}
	last := b.last()
	if last.tool == clangTool {
		return slices.ContainsFunc(message.Clang(last.Stderr, p.files, p.settings.Target), func(d Diagnostic) bool {
			return d.Needs.PTX != "" && d.Needs.SM == ""
		})
	}
	return last.tool == llcTool && !message.IsSyntax(last.Stderr)
}

// lowestVersion bisects the PTX versions above that of a failed build. It returns the build with the lowest that
// works or, when none does, the failure with the highest, which is not about the version.
func (p *pipeline) lowestVersion(ctx context.Context, failed build) build {
	versions := p.targets.Versions
	best := failed
	tooLow, enough := slices.Index(versions, failed.version), len(versions)
	// The next edit nearly always needs what the last one did, which two builds confirm.
	guesses := []int{len(versions) - 1}
	if last, known := p.raisedVersions.Load(p.settings.Target.SM); known {
		i := slices.Index(versions, last.(string))
		guesses = []int{i, i - 1, len(versions) - 1}
	}
	for tooLow+1 < enough {
		next := (tooLow + enough) / 2
		if i := slices.IndexFunc(guesses, func(guess int) bool { return tooLow < guess && guess < enough }); i >= 0 {
			next = guesses[i]
		}
		v := failed.variant
		v.version = versions[next]
		b := p.build(ctx, v, false, &sandbox.Meter{})
		switch {
		case b.err != nil:
			return b
		case b.succeeded():
			best, enough = b, next
		default:
			tooLow = next
			if !best.succeeded() {
				best = b
			}
		}
	}
	if best.succeeded() {
		p.raisedVersions.Store(p.settings.Target.SM, best.version)
	}
	return best
}
