package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Landlock refuses a file that exists in other words than one that does not, which a source could tell apart with
// __has_include or .incbin. So a process that has a folder submits each path to its parent, which answers "no such file"
// for all that it may not read. Landlock still has the last word, so a path that changes after the check gains nothing.

// folderCalls are what GCC and binutils need beyond allowedCalls.
var folderCalls = []string{"pwrite64", "dup", "sysinfo"}

// pathCalls gives, for each allowed call that takes a path, which argument that is. A second argument follows a folder's descriptor.
var pathCalls = map[string]int{
	"access": 0, "stat": 0, "lstat": 0, "readlink": 0,
	"openat": 1, "faccessat": 1, "faccessat2": 1, "fstatat": 1, "newfstatat": 1, "statx": 1, "readlinkat": 1,
}

func folderRules(policy Policy) []landlock.Rule {
	if policy.Folder == "" {
		return nil
	}
	const rights = ll.AccessFSReadFile | ll.AccessFSReadDir | ll.AccessFSWriteFile | ll.AccessFSMakeReg | ll.AccessFSTruncate
	return []landlock.Rule{landlock.PathAccess(rights, policy.Folder)}
}

// refuseBareTruncation closes what the first two Landlock versions miss.
func refuseBareTruncation() seccomp.Policy {
	filter := refuse("openat", 2, seccomp.BitsSet, unix.O_TRUNC)
	call := &filter.Syscalls[0].NamesWithCondtions[0]
	call.Conditions = append(call.Conditions, seccomp.Condition{Argument: 2, Operation: seccomp.BitsNotSet, Value: unix.O_ACCMODE})
	return filter
}

// submitPaths makes each call with a path wait for an answer, and sends the means of answering down a socket.
func submitPaths(socket int) error {
	machine, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	// The next filter refuses the calls of other architectures, whose numbers differ.
	program := []bpf.Instruction{bpf.LoadAbsolute{Size: 4}}
	for name := range pathCalls {
		if number, exists := machine.SyscallNames[name]; exists {
			program = append(program, bpf.JumpIf{Val: uint32(number), SkipFalse: 1}, bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF})
		}
	}
	code, err := bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
	if err != nil {
		return err
	}
	filter := unix.SockFprog{Len: uint16(len(code)), Filter: (*unix.SockFilter)(unsafe.Pointer(&code[0]))}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER,
		uintptr(unsafe.Pointer(&filter)))
	if errno != 0 {
		return errno
	}
	return errors.Join(unix.Sendmsg(socket, []byte{0}, unix.UnixRights(int(listener)), nil, 0), unix.Close(socket))
}

// startInFolder starts a process, and answers its calls until it ends.
func startInFolder(policy Policy, command Command, streams []*os.File) (*os.Process, error) {
	if CanSupervise() != nil {
		// Landlock still guards the files, though not whether they exist.
		return startShim(shimOrder{Policy: policy}, command, processAttributes(), streams, nil)
	}
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	theirs := os.NewFile(uintptr(sockets[1]), "socket")
	started, err := startShim(shimOrder{Policy: policy, SubmitsPaths: true}, command, processAttributes(), streams, []*os.File{theirs})
	theirs.Close()
	if err != nil {
		unix.Close(sockets[0])
		return nil, err
	}
	go func() {
		// Without a listener, the process's calls fail.
		calls, err := receiveListener(sockets[0])
		unix.Close(sockets[0])
		if err == nil {
			defer calls.close()
			pathGuard{policy.Folder, newView(append([]string{policy.Folder}, policy.Readable...))}.serve(calls)
		}
	}()
	return started, nil
}

type pathGuard struct {
	folder string
	view   view
}

func (g pathGuard) serve(calls listener) {
	for {
		call, err := calls.next(-1)
		switch {
		case err != nil:
			return
		case g.permits(call):
			calls.Allow(call)
		default:
			calls.Answer(call, -int64(unix.ENOENT))
		}
	}
}

func (g pathGuard) permits(call SystemCall) bool {
	machine, err := arch.GetInfo("")
	if err != nil {
		return false
	}
	argument := pathCalls[machine.SyscallNumbers[int(call.Number)]]
	path, read := readPath(call.Thread, call.Args[argument])
	switch {
	case !read:
		return false
	case path == "": // the call is about an open file
		return true
	case filepath.IsAbs(path):
		return g.view.shows("/", path)
	}
	return (argument == 0 || int32(call.Args[0]) == unix.AT_FDCWD) && g.view.shows(g.folder, path)
}

func readPath(thread int32, address uint64) (path string, read bool) {
	memory, err := unix.Open(fmt.Sprintf("/proc/%d/mem", thread), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer unix.Close(memory)
	var buffer [unix.PathMax]byte
	size, _ := unix.Pread(memory, buffer[:], int64(address)) // it stops short where memory does
	text, _, ends := bytes.Cut(buffer[:max(size, 0)], []byte{0})
	return string(text), ends
}
