package nvcc

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"ptxplay/internal/base/diag"
)

// Runtime is what programs are linked to in place of NVIDIA's. It is ours, and never a user's.
type Runtime struct {
	// Files are C++ sources and their headers. They may include the toolkit's.
	Files []File
	// LinkFlags are for g++.
	LinkFlags []string
}

var runtimeFlags = []string{"-std=gnu++17", "-O1", "-g0"}

type compiledRuntime struct {
	objects []string
	link    step
}

// runtimes holds each runtime that was compiled, by its hash.
type runtimes struct {
	lock     *semaphore.Weighted
	compiled map[[sha256.Size]byte]*compiledRuntime
}

func newRuntimes() runtimes {
	return runtimes{semaphore.NewWeighted(1), map[[sha256.Size]byte]*compiledRuntime{}}
}

// compileRuntime takes the settings of the build that first needs it. They have no bearing on host code.
func (b *Builder) compileRuntime(ctx context.Context, runtime Runtime, settings Settings) (*compiledRuntime, error) {
	if err := b.runtimes.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer b.runtimes.lock.Release(1)
	key := sha256.Sum256(fmt.Appendf(nil, "%q", runtime))
	if known := b.runtimes.compiled[key]; known != nil {
		return known, nil
	}
	plan, err := b.toolkit.plan(settings)
	if err != nil {
		return nil, err
	}
	compiled, stored := &compiledRuntime{}, cacheFor(key, b.toolkit, plan)
	if compiled.link, err = linkStep(runtime.LinkFlags); err != nil {
		return nil, err
	}
	if compiled.objects = stored.load(); compiled.objects == nil && len(runtime.Files) > 0 {
		if compiled.objects, err = b.objects(ctx, runtime.Files, settings); err != nil {
			return nil, err
		}
		stored.save(compiled.objects)
	}
	b.runtimes.compiled[key] = compiled
	return compiled, nil
}

func (b *Builder) objects(ctx context.Context, files Files, settings Settings) ([]string, error) {
	f, err := b.newFolder(files, settings)
	if err != nil {
		return nil, err
	}
	defer f.remove()
	var objects []string
	var tasks []func() error
	for _, file := range files {
		if u := (unit{file.Name, languageOf(file.Name), len(objects)}); u.language != header {
			objects = append(objects, "")
			tasks = append(tasks, func() (err error) {
				if err = f.hostOnly(ctx, u, runtimeFlags...); err == nil {
					objects[u.index], err = f.read(u.made(".o"))
				}
				return err
			})
		}
	}
	if err = together(tasks...); errors.Is(err, ErrFailed) {
		list := f.diagnostics()
		first := list[slices.IndexFunc(list, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })]
		err = fmt.Errorf("the playground's CUDA runtime does not compile with nvcc %s and this g++: %s", b.toolkit.Version, first.Message)
	}
	return objects, err
}

// link puts the runtime first, so that it is set up before a program's own constructors run.
func (f *folder) link(ctx context.Context, runtime *compiledRuntime, units []unit) ([]byte, error) {
	var objects []string
	for i, object := range runtime.objects {
		objects = append(objects, fmt.Sprint(madePrefix, "runtime", i, ".o"))
		if err := f.write(objects[i], object); err != nil {
			return nil, err
		}
	}
	for _, u := range units {
		objects = append(objects, u.made(".o"))
	}
	at := slices.Index(runtime.link, objectsArg)
	output, err := f.run(ctx, slices.Concat(runtime.link[:at], objects, runtime.link[at+1:]), "")
	if err != nil {
		return nil, err
	}
	if err := f.report("link", "the linker", output, f.messages().ofLinker(output.Stderr)); err != nil {
		return nil, err
	}
	binary, err := f.read(programName)
	return []byte(binary), err
}
