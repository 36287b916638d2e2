package nvcc

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/sandbox"
)

// HostLines says where a program's instructions came from. Each entry holds from its address up to the next.
type HostLines []hostLine

type hostLine struct {
	address   uint64
	positions []diag.Position
}

// At gives the lines of the user's files that an instruction belongs to: its own, then those that it was inlined through.
func (lines HostLines) At(address uint64) []diag.Position {
	i, found := slices.BinarySearchFunc(lines, address, func(line hostLine, to uint64) int { return cmp.Compare(line.address, to) })
	if !found {
		i--
	}
	if i < 0 {
		return nil
	}
	return slices.Clone(lines[i].positions)
}

var (
	rowAddress = regexp.MustCompile(`\s(?:\d+|-)\s+(0x[0-9a-f]+)`)
	location   = regexp.MustCompile(`^(.*):(\d+)(?: \(discriminator \d+\))?$`)
)

// hostLines leaves the reading of debug information to confined tools, since a source can put anything there.
func (f *folder) hostLines(ctx context.Context) (HostLines, error) {
	table, err := f.query(ctx, f.listLines, "")
	if err != nil {
		return nil, err
	}
	var addresses []uint64
	for row := range strings.Lines(table.Stdout) {
		if match := rowAddress.FindStringSubmatch(row); match != nil {
			address, _ := strconv.ParseUint(match[1], 0, 64)
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	var questions []byte
	for _, address := range slices.Compact(addresses) {
		questions = append(strconv.AppendUint(questions, address, 16), '\n')
	}
	answers, err := f.query(ctx, f.locate, string(questions))
	var lines HostLines
	for row := range strings.SplitSeq(answers.Stdout, "\n") {
		if address, err := strconv.ParseUint(row, 0, 64); err == nil {
			lines = append(lines, hostLine{address: address})
		} else if match := location.FindStringSubmatch(row); match != nil && lines != nil {
			line, _ := strconv.Atoi(match[2])
			if file := f.files.find(f.path, match[1]); file >= 0 && line > 0 {
				last := &lines[len(lines)-1]
				last.positions = append(last.positions, diag.Position{File: f.files.label(file), Line: line})
			}
		}
	}
	return slices.Clone(slices.CompactFunc(lines, func(a, b hostLine) bool { return slices.Equal(a.positions, b.positions) })), err
}

// query is run for a tool that must succeed. A program that was kept without its lines would lose findings, and say nothing.
func (f *folder) query(ctx context.Context, s step, input string) (sandbox.Output, error) {
	output, err := f.run(ctx, s, input)
	if err == nil && output.Ending != sandbox.Succeeded {
		err = fmt.Errorf("%s could not read the program's lines: %.200s", filepath.Base(s[0]), output.Stderr)
	}
	return output, err
}
