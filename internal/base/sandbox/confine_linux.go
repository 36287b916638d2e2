package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"syscall"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// codeSpace is the address space allowed beyond the memory limit, for libraries and stacks.
const codeSpace = 1 << 30

// CanConfine says why the system cannot confine a process, or returns nil.
func CanConfine() error {
	if _, err := ll.LandlockGetABIVersion(); err != nil {
		return fmt.Errorf("the kernel offers no Landlock (%w); it needs Linux 5.13 or later with Landlock enabled", err)
	}
	if !seccomp.Supported() {
		return errors.New("the kernel offers no seccomp filters")
	}
	return nil
}

// This path stays good when the program's file is replaced or removed.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

// A file in memory is on no file system, so Landlock needs no rule for it.
func namelessFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("attachment", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "attachment"), nil
}

// The copies of a template share their attachment, and one could otherwise change it for all through mmap.
func makeImmutable(file *os.File) error {
	_, err := unix.FcntlInt(file.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL)
	return err
}

// A group of its own keeps the terminal's Ctrl-C from looking like a compiler crash.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func restrictAndExec(order shimOrder, argv []string) error {
	policy := order.Policy
	pathPointer, pathErr := syscall.BytePtrFromString(order.Path)
	argvPointers, argvErr := syscall.SlicePtrFromStrings(argv)
	envPointers, envErr := syscall.SlicePtrFromStrings(order.Env)
	if err := errors.Join(pathErr, argvErr, envErr); err != nil {
		return err
	}
	if order.Supervised {
		return execSupervised(order, argvPointers, envPointers)
	}
	// Whatever started the server may have left files open in it. A kernel that can confine has this call.
	if err := unix.CloseRange(uint(order.Files), math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil && policy.Confine {
		return fmt.Errorf("closing inherited files: %w", err)
	}
	if policy.Confine {
		if err := restrictFiles(policy.Readable, folderRules(policy)...); err != nil {
			return fmt.Errorf("applying Landlock: %w", err)
		}
		if order.SubmitsPaths {
			if err := submitPaths(order.Files - 1); err != nil {
				return fmt.Errorf("hiding files: %w", err)
			}
		}
		if err := restrictSystemCalls(order); err != nil {
			return fmt.Errorf("applying seccomp: %w", err)
		}
	}
	// Go has reserved more address space than this, so nothing may allocate from here on, as syscall.Exec would.
	memory := uint64(policy.Memory)
	if err := lowerLimit(unix.RLIMIT_DATA, unix.Rlimit{Cur: memory, Max: memory}); err != nil {
		return err
	}
	if err := lowerLimit(unix.RLIMIT_AS, unix.Rlimit{Cur: memory + codeSpace, Max: memory + codeSpace}); err != nil {
		return err
	}
	_, _, errno := syscall.RawSyscall(unix.SYS_EXECVE, uintptr(unsafe.Pointer(pathPointer)),
		uintptr(unsafe.Pointer(&argvPointers[0])), uintptr(unsafe.Pointer(&envPointers[0])))
	return errno
}

func restrictFiles(readable []string, more ...landlock.Rule) error {
	rules := make([]landlock.Rule, len(readable))
	for i, path := range readable {
		rules[i] = landlock.ROFiles(path).IgnoreIfMissing()
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			rules[i] = landlock.RODirs(path)
		}
	}
	// Every Landlock version guards reading. What the older ones leave open, the system call filter closes.
	ruleset, flags, err := landlock.V6.BestEffort().NewRulesetFD(append(rules, more...)...)
	if err != nil {
		return err
	}
	if ruleset < 0 {
		return errors.ErrUnsupported
	}
	defer unix.Close(ruleset)
	if err := seccomp.SetNoNewPrivs(); err != nil {
		return err
	}
	return ll.LandlockRestrictSelf(ruleset, flags)
}
