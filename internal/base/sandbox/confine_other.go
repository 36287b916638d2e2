//go:build !linux

package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
)

// CanConfine says why the system cannot confine a process, or returns nil.
func CanConfine() error {
	return fmt.Errorf("confinement needs Linux's Landlock and seccomp, and this system is %s", runtime.GOOS)
}

func ownExecutable() (string, error) { return os.Executable() }

func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "attachment")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// No two processes share a file here.
func makeImmutable(*os.File) error { return nil }

// Nothing here kills a child with its parent. A waiting one ends with its input, a busy one at its CPU limit.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func restrictAndExec(order shimOrder, argv []string) error {
	if order.Policy.Confine {
		return CanConfine()
	}
	return syscall.Exec(order.Path, argv, order.Env)
}

func startInFolder(Policy, Command, []*os.File) (*os.Process, error) { return nil, CanConfine() }
