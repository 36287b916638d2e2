// Package runline reads the RUN: lines of LLVM's tests.
package runline

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/document"
)

const maxRuns = 50

// Run is what one RUN: line asks of llc.
type Run struct {
	Line int
	// Target has the parts that the line names.
	Target document.Target
	// Flags are those that a document may have, and Ignored the rest.
	Flags, Ignored []string
}

var (
	runLine     = regexp.MustCompile(`(?m)^[ \t]*(?:;+|//)[ \t]*RUN:((?:.*\\[ \t]*\n[ \t]*(?:;+|//)[ \t]*RUN:)*.*)`)
	joint       = regexp.MustCompile(`\\[ \t]*\n.*?RUN:`)
	tool        = regexp.MustCompile(`^(llc|opt)(-\d+)?$`)
	ptxFeature  = regexp.MustCompile(`^\+?ptx(\d+)(\d)$`)
	commandEnds = regexp.MustCompile(`\||&&|%\}|;`)
)

// Read returns the distinct runs of a source that has the given triple.
func Read(source, triple string, targets toolchain.Targets) []Run {
	if !strings.Contains(source, "RUN:") {
		return nil
	}
	var runs []Run
	for _, at := range runLine.FindAllStringSubmatchIndex(source, 4*maxRuns) {
		run, found := Run{Line: strings.Count(source[:at[0]], "\n") + 1}, false
		for _, command := range commandEnds.Split(joint.ReplaceAllString(source[at[2]:at[3]], " "), -1) {
			words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(command))
			if i := slices.IndexFunc(words, func(word string) bool { return tool.MatchString(path.Base(word)) }); i >= 0 {
				run.take(words[i+1:], triple, targets)
				found = true
			}
		}
		if found && len(runs) < maxRuns && !slices.ContainsFunc(runs, run.equals) {
			runs = append(runs, run)
		}
	}
	return runs
}

func (r Run) equals(other Run) bool {
	return r.Target == other.Target && slices.Equal(r.Flags, other.Flags) && slices.Equal(r.Ignored, other.Ignored)
}

func (r *Run) take(words []string, triple string, targets toolchain.Targets) {
	for i := 0; i < len(words); i++ {
		if !strings.HasPrefix(words[i], "-") || words[i] == "-" {
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(words[i], "-"), "=")
		if !hasValue && i+1 < len(words) && (toolchain.TakesValue(name) || slices.Contains([]string{"mcpu", "mattr", "march", "O"}, name)) {
			i++
			value, hasValue = words[i], true
		}
		flag := "-" + name
		if hasValue {
			flag += "=" + value
		}
		switch {
		// These change nothing in the PTX.
		case name == "o", name == "S", name == "verify-machineinstrs", flag == "-filetype=asm":
		case name == "mcpu" && slices.Contains(targets.SMs, value):
			r.Target.SM = value
		case name == "mattr":
			r.takeFeatures(value, targets)
		case (name == "mtriple" || name == "march") && toolchain.IsNVPTX(value):
			if abi(value) != abi(triple) {
				r.addFlag("-mtriple=" + value)
			}
		case name == "O":
			r.addFlag("-O" + value)
		default:
			r.addFlag(flag)
		}
	}
}

// abi is all of a triple that llc heeds.
func abi(triple string) [2]bool {
	return [2]bool{strings.HasPrefix(triple, "nvptx64"), strings.Contains(triple, "nvcl")}
}

func (r *Run) takeFeatures(features string, targets toolchain.Targets) {
	for feature := range strings.SplitSeq(features, ",") {
		if version := ptxFeature.ReplaceAllString(feature, "$1.$2"); slices.Contains(targets.Versions, version) {
			r.Target.PTX = version
		} else {
			r.addFlag("-mattr=" + feature)
		}
	}
}

func (r *Run) addFlag(flag string) {
	list := &r.Ignored
	if toolchain.IsAllowedFlag(flag) {
		list = &r.Flags
	}
	if len(*list) < toolchain.MaxFlags && !slices.Contains(*list, flag) {
		*list = append(*list, flag)
	}
}
