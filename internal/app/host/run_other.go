//go:build !(linux && amd64)

package host

import (
	"context"
	"fmt"
	"runtime"
)

// CanRun says why programs cannot run on this kind of system, or returns nil.
func CanRun() error {
	return fmt.Errorf("whole programs need Linux on x86-64, and this system is %s on %s", runtime.GOOS, runtime.GOARCH)
}

// CanConfine says why strangers' programs must not run here, or returns nil.
func CanConfine() error { return CanRun() }

// Run fails as CanRun does.
func Run(context.Context, []byte, Options, Handler) (Outcome, error) { return Outcome{}, CanRun() }
