package paste

import (
	"regexp"
	"strconv"
	"strings"

	"ptxplay/internal/base/document"
)

var cellMagic = regexp.MustCompile(`\A\s*(%%\w+).*\n`)

func explainNotebook(doc document.Document) *Cause {
	match := cellMagic.FindStringSubmatchIndex(doc.Source)
	if match == nil {
		return nil
	}
	return causeAt(lineAt(doc.Source, match[2]), true, "a line that starts with %% is a command to a notebook, not code",
		"Remove the notebook's line", sourcePatch(doc, doc.Source[match[1]:]))
}

var lineNumber = regexp.MustCompile(`^[ \t]*(\d+)(?:[.:]| *\|)?(?:[ \t]|$)`)

// explainListing knows a listing by its numbers: every line has one, and they count up.
func explainListing(doc document.Document) *Cause {
	var code strings.Builder
	count, last := 0, 0
	for line := range strings.Lines(doc.Source) {
		if strings.TrimSpace(line) == "" {
			code.WriteString(line)
			continue
		}
		match := lineNumber.FindStringSubmatch(strings.TrimSuffix(line, "\n"))
		if match == nil {
			return nil
		}
		number, _ := strconv.Atoi(match[1])
		if count > 0 && number != last+1 {
			return nil
		}
		count, last = count+1, number
		code.WriteString(line[len(match[0]):])
	}
	if count < 2 {
		return nil
	}
	return causeAt(1, true, "the lines of this text start with their numbers", "Strip line numbers", sourcePatch(doc, code.String()))
}

var dumpedModule = regexp.MustCompile(`(?ms)^Fatbin ptx code:.*?^([ \t]*\.version\b.*?)(?:^Fatbin \w+ code:|\z)`)

func explainDump(doc document.Document) *Cause {
	match := dumpedModule.FindStringSubmatchIndex(doc.Source)
	if match == nil {
		return nil
	}
	return causeAt(lineAt(doc.Source, match[0]), true, "this is cuobjdump's output, which has a heading before each PTX module",
		"Keep the first module", sourcePatch(doc, doc.Source[match[2]:match[3]]))
}
