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
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	theirs := os.NewFile(uintptr(sockets[1]), "socket")
	started, err := startShim(shimOrder{Policy: policy}, command, processAttributes(), streams, []*os.File{theirs})
	theirs.Close()
	if err != nil {
		unix.Close(sockets[0])
		return nil, err
	}
	go func() {
		// Without a listener, the process's calls fail.
		if listener, received := receiveListener(sockets[0]); received {
			defer unix.Close(listener)
			supervisor{listener, policy.Folder, newView(append([]string{policy.Folder}, policy.Readable...))}.serve()
		}
	}()
	return started, nil
}

func receiveListener(socket int) (listener int, received bool) {
	defer unix.Close(socket)
	control := make([]byte, unix.CmsgSpace(4))
	_, size, _, _, err := unix.Recvmsg(socket, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return 0, false
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) != 1 {
		return 0, false
	}
	files, err := unix.ParseUnixRights(&messages[0])
	if err != nil || len(files) != 1 {
		return 0, false
	}
	return files[0], true
}

// notification and response are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notification struct {
		id             uint64
		thread, _      uint32
		call, _        int32
		programCounter uint64
		arguments      [6]uint64
	}
	response struct {
		id    uint64
		_     int64
		errno int32
		flags uint32
	}
)

type supervisor struct {
	listener int
	folder   string
	view     view
}

func (s supervisor) serve() {
	// Each answer then runs on the caller's core, which is quicker. Kernels before 6.6 refuse.
	_ = unix.IoctlSetInt(s.listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	for {
		events := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(events, -1); errors.Is(err, unix.EINTR) {
			continue
		}
		if events[0].Revents&unix.POLLHUP != 0 || events[0].Revents == 0 {
			return
		}
		var call notification
		if s.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call)) != 0 {
			continue
		}
		answer := response{id: call.id, errno: -int32(unix.ENOENT)}
		if s.permits(call) {
			answer = response{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		}
		for s.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&answer)) == unix.EINTR {
		}
	}
}

// control fails only when it is interrupted, or the caller has been.
func (s supervisor) control(request uintptr, argument unsafe.Pointer) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), request, uintptr(argument))
	return errno
}

func (s supervisor) permits(call notification) bool {
	machine, err := arch.GetInfo("")
	if err != nil {
		return false
	}
	argument := pathCalls[machine.SyscallNumbers[int(call.call)]]
	path, read := readPath(call.thread, call.arguments[argument])
	switch {
	case !read:
		return false
	case path == "": // the call is about an open file
		return true
	case filepath.IsAbs(path):
		return s.view.shows("/", path)
	}
	return (argument == 0 || int32(call.arguments[0]) == unix.AT_FDCWD) && s.view.shows(s.folder, path)
}

func readPath(thread uint32, address uint64) (path string, read bool) {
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
