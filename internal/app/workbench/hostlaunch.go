package workbench

import (
	"cmp"
	"fmt"
	"strconv"

	"ptxplay/compile"
	"ptxplay/internal/base/diag"
)

// maxCount is the largest argument that is taken for a number of elements.
const maxCount = 1 << 22

// hostArgument is what the launch in host code tells of an argument.
func (f Function) hostArgument(i int) (argument compile.LaunchArgument) {
	if f.launch != nil && len(f.launch.Arguments) == len(f.Params) {
		argument = f.launch.Arguments[i]
	}
	return argument
}

// hostThreads counts the threads of the launch in host code, up to far beyond any limit.
func (f Function) hostThreads() int {
	const beyondLimits = 1 << 31
	grid, block := f.launch.Grid, cmp.Or(f.launch.Block, f.Block)
	threads := 1
	for _, extent := range append(grid[:], block[:]...) {
		threads = min(threads*min(max(extent, 1), beyondLimits), beyondLimits)
	}
	return threads
}

// guessedLength is for a buffer whose allocation is unknown: an element for each thread, or as many as an argument counts.
func (f Function) guessedLength() int {
	length := max(defaultBufferLength, f.hostThreads())
	for i, p := range f.Params {
		if count, err := strconv.Atoi(f.hostArgument(i).Value); err == nil && !p.Type.IsFloat() && count <= maxCount {
			length = max(length, count)
		}
	}
	return length
}

// limitHostLaunch cuts a launch that no run may make down to one of its blocks, and says so.
func (b *Build) limitHostLaunch(f *Function) {
	bytes, length := 0, f.guessedLength()
	for i, p := range f.Params {
		if p.Kind == Buffer && f.hostArgument(i).Into == 0 {
			bytes += min(cmp.Or(f.hostArgument(i).Bytes, length*p.Type.Size()), b.limits.MemoryBytes)
		}
	}
	if int64(f.hostThreads()) <= b.limits.Threads && bytes <= b.limits.MemoryBytes/2 {
		return
	}
	cut := compile.Launch{File: f.launch.File, Line: f.launch.Line, SharedBytes: f.launch.SharedBytes}
	if block := f.launch.Block; max(block[0], block[1], block[2]) <= maxBlockThreads && volume(block) <= maxBlockThreads {
		cut.Block = block
	}
	f.launch = &cut
	message := fmt.Sprintf("this launch of %.80s is past the limit of %d threads or %d MiB of buffers, "+
		"so one block with small arguments is proposed", f.SourceName, b.limits.Threads, b.limits.MemoryBytes/2>>20)
	note := diag.Diagnostic{Severity: diag.Note, File: cut.File, Line: cut.Line, Message: message}
	b.Diagnostics = append(b.Diagnostics, Diagnostic{Diagnostic: note})
}
