package main

import (
	"errors"
	"os"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"ptxplay/internal/base/sandbox"
)

// The shim is a copy of the whole program, so only here does it start with all the work that our packages give Go's runtime.
func TestTheShimReachesEveryProgram(t *testing.T) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	var starts sync.WaitGroup
	for range 8 {
		starts.Go(func() {
			for range 20 {
				_, err := sandbox.StartSupervised(t.Context(), sandbox.Policy{CPU: time.Minute, Memory: 1 << 28}, sandbox.Command{Path: "empty"}, null)
				if !errors.Is(err, unix.ENOEXEC) {
					t.Errorf("an empty program gives %v", err)
				}
			}
		})
	}
	starts.Wait()
}
