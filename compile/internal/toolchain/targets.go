package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ptxplay/internal/base/sandbox"
)

// Targets are the architectures and PTX versions that an llc has, oldest first.
type Targets struct {
	SMs      []string
	Versions []string
	// MinPTX is the lowest version for each architecture.
	MinPTX map[string]string
}

// knownMinPTX spares start-up one run of llc for each architecture; llc is asked about any that is not here.
// A test holds the table against llc.
var knownMinPTX = map[string]string{
	"sm_20": "3.2", "sm_21": "3.2", "sm_30": "3.2", "sm_32": "4.0", "sm_35": "3.2", "sm_37": "4.1",
	"sm_50": "4.0", "sm_52": "4.1", "sm_53": "4.2", "sm_60": "5.0", "sm_61": "5.0", "sm_62": "5.0",
	"sm_70": "6.0", "sm_72": "6.1", "sm_75": "6.3",
	"sm_80": "7.0", "sm_86": "7.1", "sm_87": "7.4", "sm_88": "9.0", "sm_89": "7.8", "sm_90": "7.8", "sm_90a": "8.0",
	"sm_100": "8.6", "sm_100a": "8.6", "sm_100f": "8.8", "sm_101": "8.6", "sm_101a": "8.6", "sm_101f": "8.8",
	"sm_103": "8.8", "sm_103a": "8.8", "sm_103f": "8.8", "sm_110": "9.0", "sm_110a": "9.0", "sm_110f": "9.0",
	"sm_120": "8.7", "sm_120a": "8.7", "sm_120f": "8.8", "sm_121": "8.8", "sm_121a": "8.8", "sm_121f": "8.8",
}

var (
	processorPattern = regexp.MustCompile(`(?m)^\s+(sm_\d+[a-z]?)\s+- Select the \S+ processor`)
	featurePattern   = regexp.MustCompile(`(?m)^\s+ptx(\d+)(\d)\s`)
	directivePattern = regexp.MustCompile(`(?m)^\.version (\d+\.\d+)`)
)

// Targets asks llc what it supports.
func (t *Toolchain) Targets(pool *sandbox.Pool) (Targets, error) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTime)
	defer cancel()
	llc := func(processor string) (sandbox.Output, error) {
		return pool.Run(ctx, command(t.LLC, "-mtriple="+DefaultTriple, "-mcpu="+processor), "")
	}
	help, err := llc("help")
	if err != nil {
		return Targets{}, err
	}
	targets := Targets{MinPTX: map[string]string{}}
	for _, match := range featurePattern.FindAllStringSubmatch(help.Stderr, -1) {
		targets.Versions = append(targets.Versions, match[1]+"."+match[2])
	}
	for _, match := range processorPattern.FindAllStringSubmatch(help.Stderr, -1) {
		sm := match[1]
		lowest, known := knownMinPTX[sm]
		if !known {
			empty, err := llc(sm)
			if err != nil {
				return Targets{}, err
			}
			if directive := directivePattern.FindStringSubmatch(empty.Stdout); directive != nil {
				lowest = directive[1]
			}
		}
		if slices.Contains(targets.Versions, lowest) {
			targets.SMs = append(targets.SMs, sm)
			targets.MinPTX[sm] = lowest
		}
	}
	if len(targets.SMs) == 0 {
		return Targets{}, fmt.Errorf("llc lists no GPU architecture: %s", firstLine(help.Stderr))
	}
	slices.SortFunc(targets.SMs, Compare)
	slices.SortFunc(targets.Versions, Compare)
	return targets, nil
}

// Compare orders two architectures, or two PTX versions, by age.
func Compare(a, b string) int {
	return cmp.Or(cmp.Compare(digitsOf(a), digitsOf(b)), cmp.Compare(a, b))
}

func digitsOf(name string) int {
	n, _ := strconv.Atoi(strings.Trim(strings.ReplaceAll(name, ".", ""), "sm_af"))
	return n
}
