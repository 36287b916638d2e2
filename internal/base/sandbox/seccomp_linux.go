package sandbox

import (
	"os"
	"slices"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// allowedCalls is what the dynamic loader and a compiler need. Nothing in it makes a socket or changes a file.
var allowedCalls = []string{
	"execve", "exit", "exit_group", "arch_prctl", "set_tid_address", "set_robust_list", "rseq", "prlimit64", "getrlimit",
	"openat", "close", "read", "readv", "pread64", "write", "writev", "lseek", "getdents64", "getcwd",
	"access", "faccessat", "faccessat2", "stat", "lstat", "fstat", "fstatat", "newfstatat", "statx", "readlink", "readlinkat",
	"brk", "mmap", "munmap", "mremap", "mprotect", "madvise",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "tgkill", "restart_syscall",
	"clone", "futex", "sched_yield", "sched_getaffinity", "sched_get_priority_min", "sched_get_priority_max", "nanosleep", "clock_nanosleep",
	"getpid", "getpgrp", "getpgid", "gettid", "getuid", "geteuid", "getgid", "getegid", "getrandom", "getrusage", "uname",
	"clock_gettime", "gettimeofday", "time",
	// The shim's Go runtime dies if this fails. A compiler inherits no epoll descriptor, and can make none.
	"epoll_pwait",
}

// copyingCalls set up a template's copy. The seal takes them away.
var copyingCalls = []string{"prctl", "recvmsg", "landlock_restrict_self", "seccomp"}

// seal is the filters that a process must have before it sees any input. A template has none of them, and each copy its own.
func seal(pid int) []seccomp.Policy {
	last := refuse("tgkill", 0, seccomp.NotEqual, uint64(pid))
	last.Syscalls[0].Names = copyingCalls
	return []seccomp.Policy{refuse("clone", 0, seccomp.BitsNotSet, unix.CLONE_THREAD), last}
}

func restrictSystemCalls(order shimOrder) error {
	machine, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	allowed := slices.DeleteFunc(slices.Concat(allowedCalls, copyingCalls), func(name string) bool {
		_, exists := machine.SyscallNames[name]
		return !exists
	})
	writing := refuse("openat", 2, seccomp.BitsSet, unix.O_WRONLY|unix.O_RDWR|unix.O_CREAT|unix.O_TRUNC)
	if order.Policy.ReopensOutput {
		// Every Landlock version guards an opening for writing, but the first two miss one that only truncates.
		call := &writing.Syscalls[0].NamesWithCondtions[0]
		call.Conditions = append(call.Conditions, seccomp.Condition{Argument: 2, Operation: seccomp.BitsNotSet, Value: unix.O_WRONLY})
	}
	if order.Policy.Folder != "" {
		allowed, writing = append(allowed, folderCalls...), refuseBareTruncation()
	}
	// The kernel takes the strictest verdict of all filters, so the others narrow what the first one allows.
	filters := []seccomp.Policy{
		{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{
			{Action: seccomp.ActionAllow, Names: allowed},
			// A filter cannot see clone3's flags. On ENOSYS the C library uses clone.
			{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}},
		}},
		writing,
		refuse("prlimit64", 0, seccomp.NotEqual, 0),
	}
	if !order.Template {
		filters = append(filters, seal(os.Getpid())...)
	}
	for _, policy := range filters {
		if err := seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Policy: policy}); err != nil {
			return err
		}
	}
	return nil
}

// refuse gives a whole filter, since the library assembles only one call with conditions correctly in each.
func refuse(call string, argument uint32, test seccomp.Operation, value uint64) seccomp.Policy {
	return seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{{
		Action: seccomp.ActionErrno,
		NamesWithCondtions: []seccomp.NameWithConditions{{
			Name:       call,
			Conditions: seccomp.ArgumentConditions{{Argument: argument, Operation: test, Value: value}},
		}},
	}}}
}
