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
	runCase(t, func(o *Options) { o.AllowUnconfined = true }, "sum").expect(t, "0", 0)
}

func TestWithoutSupervisionNoProgramRuns(t *testing.T) {
	for call, cause := range map[string]string{"seccomp": "applying seccomp", "process_vm_readv": "memory cannot be read"} {
		t.Run(call, func(t *testing.T) {
			if !without(t, call) {
				return
			}
			r := runCase(t, func(o *Options) { o.AllowUnconfined = true }, "sum")
			if CanRun() == nil || r.err == nil || !strings.Contains(r.err.Error(), cause) || r.output != "" {
				t.Errorf("got %q, %v", r.output, r.err)
			}
		})
	}
}

// Containers do not let a process turn off address randomisation.
func TestRunsAreAlikeInAContainer(t *testing.T) {
	if without(t, "personality") {
		TestRunsAreAlike(t)
	}
}
