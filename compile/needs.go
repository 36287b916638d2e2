package compile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"
	"strings"

	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/sandbox"
)

// maxProbes bounds the answers of llc that are remembered, so that editing around a fault costs no new search.
const maxProbes = 1024

// A prober asks llc on which targets a module compiles. After an error every answer is no.
type prober struct {
	*request
	module string
	err    error
}

func (p *prober) compiles(ctx context.Context, sm, version string) bool {
	settings := p.settings
	settings.Target = Target{SM: sm, PTX: version}
	command := p.tools.BackEnd(settings)
	key := sha256.Sum256(fmt.Append(nil, command.Args, p.module))
	if answer, known := p.probes.Get(key); known || p.err != nil {
		return answer
	}
	var output sandbox.Output
	if output, p.err = p.pool.Run(ctx, command, p.module); p.err != nil {
		return false
	}
	p.probes.Add(key, output.Ending == sandbox.Succeeded)
	return output.Ending == sandbox.Succeeded
}

// lowestTarget finds the oldest target that has what the module needs, given one that fails. It is zero for none.
func (p *prober) lowestTarget(ctx context.Context, failing string) Target {
	sm := p.lowestArchitecture(ctx, failing)
	if sm == "" {
		return Target{}
	}
	versions := p.targets.Versions[slices.Index(p.targets.Versions, p.targets.MinPTX[sm]):]
	return Target{SM: sm, PTX: versions[sort.Search(len(versions)-1, func(i int) bool { return p.compiles(ctx, sm, versions[i]) })]}
}

// lowestArchitecture relies on a plain architecture having all that older ones have. One with the suffix "a" has
// features of its own.
func (p *prober) lowestArchitecture(ctx context.Context, failing string) string {
	works := func(sm string) bool { return p.compiles(ctx, sm, p.targets.Versions[len(p.targets.Versions)-1]) }
	if works(failing) {
		return failing
	}
	var older, newer, specific, olderSpecific []string
	for _, sm := range p.targets.SMs {
		switch isNewer := toolchain.Compare(sm, failing) > 0; {
		case strings.HasSuffix(sm, "f"):
		case strings.HasSuffix(sm, "a") && isNewer:
			specific = append(specific, sm)
		case strings.HasSuffix(sm, "a"):
			olderSpecific = slices.Insert(olderSpecific, 0, sm)
		case isNewer:
			newer = append(newer, sm)
		default:
			older = slices.Insert(older, 0, sm)
		}
	}
	if len(newer) > 0 && works(newer[len(newer)-1]) {
		return newer[sort.Search(len(newer)-1, func(i int) bool { return works(newer[i]) })]
	}
	// What PTX has withdrawn, such as shfl without .sync, went with sm_70.
	older = slices.DeleteFunc(older, func(sm string) bool { return toolchain.Compare(sm, "sm_70") >= 0 })
	candidates := slices.Concat(specific, olderSpecific, older[:min(1, len(older))])
	if i := slices.IndexFunc(candidates, works); i >= 0 {
		return candidates[i]
	}
	return ""
}

// sayNeeds words a diagnostic for something that compiles from a target on.
func (r *request) sayNeeds(d *Diagnostic, subject string, lowest Target) {
	target := r.settings.Target
	needs := lowest.SM + " and PTX " + lowest.PTX
	if toolchain.Compare(lowest.PTX, target.PTX) > 0 {
		d.Needs.PTX = lowest.PTX
	}
	switch {
	case lowest.SM == target.SM && d.Needs.PTX == "":
		d.Needs.PTX, needs = lowest.PTX, "an older version, such as PTX "+lowest.PTX
	case lowest.SM == target.SM:
		needs = "PTX " + lowest.PTX
	case toolchain.Compare(lowest.SM, target.SM) < 0 && !strings.HasSuffix(lowest.SM, "a"):
		d.Needs.SM, needs = lowest.SM, lowest.SM+" or older"
	default:
		d.Needs.SM = lowest.SM
	}
	d.Message, d.Details = fmt.Sprintf("%s needs %s; the target is %s with PTX %s", subject, needs, target.SM, target.PTX), ""
}
