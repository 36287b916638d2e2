package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"
)

const lackingVariable, programVariable = "HOST_TEST_LACKING", "HOST_TEST_PROGRAM"

// without runs the rest of a test in a copy of this program whose system lacks a call, and reports whether this is that copy.
func without(t *testing.T, call string) bool {
	t.Helper()
	if os.Getenv(lackingVariable) == "" {
		command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
		program := writeFile(t, filepath.Join(t.TempDir(), "cases"), string(executable(t)))
		command.Env = append(os.Environ(), lackingVariable+"="+call, programVariable+"="+program)
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
			t.Errorf("%v: %s", err, output)
		}
		return false
	}
	cases = func() ([]byte, error) { return os.ReadFile(os.Getenv(programVariable)) }
	refusal := seccomp.SyscallGroup{Action: seccomp.ActionErrno, Names: []string{call}}
	policy := seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{refusal}}
	if err := seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Flag: seccomp.FilterFlagTSync, Policy: policy}); err != nil {
		t.Fatal(err)
	}
	return true
}

func TestWithoutLandlockAProgramNeedsConsent(t *testing.T) {
	if !without(t, "landlock_create_ruleset") {
		return
	}
	if r := runCase(t, nil, "sum"); CanConfine() == nil || r.err == nil || !strings.Contains(r.err.Error(), "Landlock") || r.output != "" {
		t.Errorf("got %q, %v", r.output, r.err)
	}
	allowUnconfined = true
	runCase(t, nil, "sum").expect(t, "0", 0)
}

func TestWithoutSeccompAProgramIsTraced(t *testing.T) {
	if !without(t, "seccomp") {
		return
	}
	if r := runCase(t, nil, "sum"); CanConfine() == nil || r.err == nil || !strings.Contains(r.err.Error(), "seccomp") || r.output != "" {
		t.Errorf("got %q, %v", r.output, r.err)
	}
	allowUnconfined = true
	for _, test := range []func(*testing.T){TestInput, TestTouches, TestCancelling, TestRunsAreAlike} {
		test(t)
	}
	runCase(t, nil, "shared").expect(t, "0 40 0 40 ", 139)
	runCase(t, nil, "oneAllocation").expect(t, "started\n", 137)
	runCase(t, nil, "signals").expect(t, "handled\n", 143)
	if r := runCase(t, nil, "threadFlood"); r.output != "1" || len(r.Notes) != 1 {
		t.Errorf("got %q, %+v, %v", r.output, r.Outcome, r.err)
	}
}

func TestNoProgramRunsIfItsMemoryCannotBeRead(t *testing.T) {
	if !without(t, "process_vm_readv") {
		return
	}
	allowUnconfined = true
	if r := runCase(t, nil, "sum"); CanConfine() == nil || r.err == nil || !strings.Contains(r.err.Error(), "memory cannot be read") {
		t.Errorf("got %q, %v", r.output, r.err)
	}
}

// Containers do not let a process turn off address randomisation.
func TestRunsAreAlikeInAContainer(t *testing.T) {
	if without(t, "personality") {
		TestRunsAreAlike(t)
	}
}
