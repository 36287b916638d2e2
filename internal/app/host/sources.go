package host

import (
	"embed"
	"path"
)

//go:embed native
var native embed.FS

// Sources gives the C++ files, by name, that every program is linked with. Those of a runtime include "ptxplay_host.h".
func Sources() map[string]string {
	sources := map[string]string{}
	entries, _ := native.ReadDir("native") // embedded files cannot fail to be read
	for _, entry := range entries {
		text, _ := native.ReadFile(path.Join("native", entry.Name()))
		sources[entry.Name()] = string(text)
	}
	return sources
}

// LinkFlags are what g++ needs to link a program that Run can run.
func LinkFlags() []string {
	return []string{
		"-static", "-no-pie", "-pthread", "-Wl,--eh-frame-hdr",
		"-Wl,--wrap=__libc_start_main,--wrap=__sbrk,--wrap=__mmap,--wrap=mmap,--wrap=mmap64",
		"-Wl,--wrap=getpid,--wrap=kill,--wrap=pthread_create,--wrap=_ZNSt13random_device9_M_getvalEv",
	}
}
