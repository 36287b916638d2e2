package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks is how many symbolic links the kernel follows in one path.
const maxLinks = 40

// A view is the part of the file system that a process may know of: some roots with all below them, and the way to each.
type view struct {
	// roots are real paths that end in a slash.
	roots []string
	ways  map[string]bool
	// links remembers where each path leads, or "" for one that is no link. The process cannot make any.
	links map[string]string
}

func newView(paths []string) view {
	v := view{ways: map[string]bool{}, links: map[string]string{}}
	for _, path := range paths {
		root, resolved := v.resolve("/", path, func(step string) bool {
			v.ways[step] = true
			return true
		})
		if resolved {
			v.roots = append(v.roots, strings.TrimSuffix(root, "/")+"/")
		}
	}
	return v
}

// shows reports whether a path stays in view at every step. One that leaves and returns would tell what it passed through.
func (v view) shows(folder, path string) bool {
	_, stays := v.resolve(folder, path, func(step string) bool {
		return v.ways[step] || slices.ContainsFunc(v.roots, func(root string) bool { return strings.HasPrefix(step, root) })
	})
	return stays
}

// resolve follows a path from a real folder as the kernel does, for as long as visit agrees to each step.
func (v view) resolve(at, path string, visit func(step string) bool) (realPath string, resolved bool) {
	for links := 0; path != ""; {
		var name string
		name, path, _ = strings.Cut(path, "/")
		next := filepath.Join(at, name)
		if next != "/" && !visit(next) {
			return "", false
		}
		target, known := v.links[next]
		if !known {
			target, _ = os.Readlink(next)
			if len(v.links) < maxRemembered {
				v.links[next] = target
			}
		}
		if target == "" {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return "", false
		}
		if path = target + "/" + path; filepath.IsAbs(target) {
			at = "/"
		}
	}
	return at, true
}

// maxRemembered is more paths than a build with Thrust tries.
const maxRemembered = 8192
