package message

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/joined"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

var (
	clangLine     = regexp.MustCompile(`^(?:(.*?):(\d+):(\d+): )?(fatal error|error|warning|note|remark|LLVM ERROR): (.*)`)
	includedFrom  = regexp.MustCompile(`^In file included from (.*?):(\d+):`)
	needsFeatures = regexp.MustCompile(`^('\w+') (?:is unavailable: )?needs target feature (.*)`)
	smFeature     = regexp.MustCompile(`sm_\d+[a-z]?`)
	ptxFeature    = regexp.MustCompile(`ptx(\d+)(\d)`)
)

// Clang reads clang's messages about a CUDA or HLSL source. They count lines of its text.
func Clang(stderr string, source *joined.Source, target document.Target) []diag.Diagnostic {
	sourceLines := strings.Split(source.Text, "\n")
	var list []diag.Diagnostic
	var includeLine string
	// lineOf is empty outside the user's files.
	lineOf := func(file, line string) string {
		number, _ := strconv.Atoi(line)
		if number = source.Line(file, number); number == 0 {
			return ""
		}
		return strconv.Itoa(number)
	}
	for line := range strings.SplitSeq(beforeCrashReport(stderr), "\n") {
		if match := includedFrom.FindStringSubmatch(line); match != nil {
			includeLine = cmp.Or(lineOf(match[1], match[2]), includeLine)
		}
		match := clangLine.FindStringSubmatch(line)
		if match == nil || !keeps(list, severityOf(match[4])) {
			continue
		}
		file, severity, text := match[1], severityOf(match[4]), match[5]
		at := lineOf(file, match[2])
		switch last := len(list) - 1; {
		case at != "" && last >= 0 && list[last].Line == 0 && strings.HasSuffix(text, "requested here"):
			// The fault is in a template of the prelude, and this is the call that met it.
			list[last] = placed(sourceLines, at, match[3], list[last].Severity, list[last].Message)
		case at != "":
			list = append(list, explainFeatures(placed(sourceLines, at, match[3], severity, text), target))
		case severity == diag.Error && needsFeatures.MatchString(text) && !strings.HasPrefix(file, toolchain.HeaderRoot):
			list = append(list, explainFeatures(atCaller(source.Text, file, match[2], text), target))
		case severity == diag.Note: // about the prelude or a header, which the user cannot see
		case strings.HasPrefix(file, toolchain.HeaderRoot+"/"):
			header := strings.TrimPrefix(file, toolchain.HeaderRoot+"/")
			list = append(list, placed(sourceLines, includeLine, "", severity, fmt.Sprintf("in <%s>: %s", header, text)))
		default:
			list = append(list, unplaced(severity, text))
		}
	}
	return list
}

// atCaller moves an error about a builtin in our headers to the function that the user called.
func atCaller(source, file, line, text string) diag.Diagnostic {
	number, _ := strconv.Atoi(line)
	d := unplaced(diag.Error, text)
	if caller := cuda.Caller(source, file, number); caller.Line > 0 {
		d.Line, d.Column = caller.Line, caller.Column
		d.Message = needsFeatures.ReplaceAllString(d.Message, "'"+caller.Text+"' needs target feature $2")
	}
	return d
}

// explainFeatures replaces clang's list of every target that has a builtin with the oldest one.
func explainFeatures(d diag.Diagnostic, target document.Target) diag.Diagnostic {
	match := needsFeatures.FindStringSubmatch(d.Message)
	if match == nil {
		return d
	}
	var versions []string
	for _, feature := range ptxFeature.FindAllStringSubmatch(match[2], -1) {
		versions = append(versions, feature[1]+"."+feature[2])
	}
	var needs []string
	if sm := nearest(smFeature.FindAllString(match[2], -1), target.SM); sm != "" {
		d.Needs.SM, needs = sm, append(needs, sm)
	}
	if version := nearest(versions, target.PTX); version != "" {
		d.Needs.PTX, needs = version, append(needs, "PTX "+version)
	}
	if needs != nil {
		d.Message = fmt.Sprintf("%s needs %s; the target is %s with PTX %s", match[1], strings.Join(needs, " and "), target.SM, target.PTX)
	}
	return d
}

// nearest is the oldest choice after current, else the newest. It is empty when current will do.
func nearest(choices []string, current string) string {
	if len(choices) == 0 || slices.Contains(choices, current) {
		return ""
	}
	slices.SortFunc(choices, toolchain.Compare)
	i, _ := slices.BinarySearchFunc(choices, current, toolchain.Compare)
	return choices[min(i, len(choices)-1)]
}
