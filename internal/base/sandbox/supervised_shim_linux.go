package sandbox

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"github.com/landlock-lsm/go-landlock/landlock"
	"golang.org/x/sys/unix"
)

// unsupervisedCalls touch only the process that makes them. The shim needs sendmsg, and leaves the program no socket to use it on.
var unsupervisedCalls = []string{
	"exit_group", "munmap", "mprotect", "arch_prctl", "set_tid_address", "set_robust_list", "getpid", "gettid", "sched_yield",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "sendmsg",
}

// The library's policies cannot have a supervisor as their default.
func supervisionFilter() ([]unix.SockFilter, error) {
	machine, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	const (
		load, jumpIfEqual        = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		numberOffset, archOffset = 0, 4
	)
	filter := []unix.SockFilter{
		{Code: load, K: archOffset},
		{Code: jumpIfEqual, K: uint32(machine.ID), Jt: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: load, K: numberOffset},
	}
	for _, name := range unsupervisedCalls {
		if number, exists := machine.SyscallNames[name]; exists {
			filter = append(filter,
				unix.SockFilter{Code: jumpIfEqual, K: uint32(number), Jf: 1}, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW})
		}
	}
	return append(filter, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF}), nil
}

// execSupervised returns only when it fails.
func execSupervised(order shimOrder, argv, env []*byte) error {
	policy := order.Policy
	// Go preempts with this signal, which would make exec ask the supervisor a second time. The default action ignores it.
	var defaultAction [4]uint64
	const signalSetSize = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGURG), uintptr(unsafe.Pointer(&defaultAction)), 0, signalSetSize, 0, 0)
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return err
	}
	for _, file := range open {
		if fd, _ := strconv.Atoi(file.Name()); fd > unix.Stderr && fd != SharedFile {
			unix.CloseOnExec(fd)
		}
	}
	if policy.Confine {
		var rules []landlock.Rule
		if policy.Folder != "" {
			rules = append(rules, landlock.RWDirs(policy.Folder))
		}
		if err := restrictFiles(nil, rules...); err != nil {
			return fmt.Errorf("applying Landlock: %w", err)
		}
	}
	const noRandomAddresses, usualStack = 0x40000, 8 << 20
	_, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, noRandomAddresses, 0, 0) // containers refuse it
	filter, filterErr := supervisionFilter()
	// The stack's limit decides where the kernel puts mappings.
	stackErr := lowerLimit(unix.RLIMIT_STACK, unix.Rlimit{Cur: usualStack, Max: usualStack})
	if err := errors.Join(filterErr, stackErr, seccomp.SetNoNewPrivs()); err != nil {
		return err
	}
	last := &lastSteps{filter: unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}, rights: unix.UnixRights(0), argv: argv, env: env}
	last.data = unix.Iovec{Base: &last.errno, Len: 1}
	last.message = unix.Msghdr{Iov: &last.data, Iovlen: 1, Control: &last.rights[0]}
	last.message.SetControllen(len(last.rights))
	last.listener = descriptorIn(last.rights)
	// Preemption may need a new thread, so the last steps start with a fresh slice of time.
	runtime.Gosched()
	if err := lowerLimit(unix.RLIMIT_AS, unix.Rlimit{Cur: uint64(policy.Memory), Max: uint64(policy.Memory)}); err != nil {
		return err
	}
	if order.Traced {
		errno := last.exec()
		_ = unix.Dup3(shimSocket, unix.Stderr, 0) // for the message
		return errno
	}
	return fmt.Errorf("applying seccomp: %w", last.run())
}

// lastSteps is prepared ahead, since under the filter the Go runtime's own calls would wait for a supervisor that cannot hear them yet.
type lastSteps struct {
	filter    unix.SockFprog
	message   unix.Msghdr
	data      unix.Iovec
	rights    []byte
	listener  *int32
	errno     byte
	argv, env []*byte
}

// run returns only if the filter cannot be installed.
//
//go:nosplit
func (l *lastSteps) run() syscall.Errno {
	listener, _, errno := syscall.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER,
		uintptr(unsafe.Pointer(&l.filter)))
	if errno != 0 {
		return errno
	}
	*l.listener = int32(listener)
	if _, _, errno = syscall.RawSyscall(unix.SYS_SENDMSG, shimSocket, uintptr(unsafe.Pointer(&l.message)), 0); errno == 0 {
		l.errno, l.message.Controllen = byte(l.exec()), 0
		_, _, _ = syscall.RawSyscall(unix.SYS_SENDMSG, shimSocket, uintptr(unsafe.Pointer(&l.message)), 0)
	}
	_, _, errno = syscall.RawSyscall(unix.SYS_EXIT_GROUP, shimFailure, 0, 0)
	return errno
}

//go:nosplit
func (l *lastSteps) exec() syscall.Errno {
	const standardError = 2
	_, _, _ = syscall.RawSyscall(unix.SYS_DUP3, SharedFile, standardError, 0)
	path := unsafe.StringData("/proc/self/fd/3\x00")
	_, _, errno := syscall.RawSyscall(unix.SYS_EXECVE, uintptr(unsafe.Pointer(path)),
		uintptr(unsafe.Pointer(&l.argv[0])), uintptr(unsafe.Pointer(&l.env[0])))
	return errno
}
