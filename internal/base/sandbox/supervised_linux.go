package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// SharedFile is the descriptor of the one file that a supervised process starts with. That file also keeps the places of its
// standard streams, for which the supervisor must answer.
const SharedFile = 4

// shimSocket leads to the supervisor, as standard error does, until the program starts.
const shimSocket = 5

// Supervised is a process whose system calls, but for a few that touch only itself, wait for our verdict.
// Kill, Answer and Allow are safe for concurrent use, until Close.
type Supervised struct {
	// The process is not reaped before Close, so its id names no other.
	process         *os.Process
	pidFD, listener int
}

// SystemCall is the kernel's struct seccomp_notif.
type SystemCall struct {
	id     uint64
	Thread int32
	_      uint32
	Number int32
	_      uint32
	_      uint64
	Args   [6]uint64
}

// verdict is the kernel's struct seccomp_notif_resp.
type verdict struct {
	id           uint64
	value        int64
	errno, flags int32
}

// StartSupervised runs a static executable, which is the command's attachment. The command's path only names it.
// The policy's Memory bounds its whole address space, and its Confine adds Landlock to the supervision.
func StartSupervised(ctx context.Context, policy Policy, command Command, shared *os.File) (*Supervised, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "shim"), os.NewFile(uintptr(pair[1]), "shim")
	defer ours.Close()
	s := &Supervised{listener: -1}
	attributes := processAttributes()
	attributes.PidFD = &s.pidFD
	order := shimOrder{Policy: policy, Supervised: true}
	s.process, err = startShim(order, command, attributes, []*os.File{shared, shared, theirs}, []*os.File{shared, theirs})
	theirs.Close()
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, s.Kill)()
	if err := s.awaitExec(ours); err != nil {
		s.Close()
		return nil, errors.Join(ctx.Err(), err)
	}
	return s, nil
}

// awaitExec takes the listener from the shim and lets it reach the program. The socket closes then, or carries why it did not.
func (s *Supervised) awaitExec(socket *os.File) error {
	text, control := make([]byte, 1024), make([]byte, unix.CmsgSpace(4))
	length, controlLength, _, _, err := unix.Recvmsg(int(socket.Fd()), text, control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return err
	}
	if controlLength == 0 {
		return fmt.Errorf("starting a program: %s", bytes.TrimSpace(text[:length]))
	}
	s.listener = int(*(*int32)(unsafe.Pointer(&control[unix.CmsgLen(0)])))
	// This hands the processor straight to the other side, which makes a call several times quicker. It needs Linux 6.6.
	_ = unix.IoctlSetInt(s.listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	for call := (SystemCall{}); call.Number != unix.SYS_EXECVE; s.Allow(call) {
		if call, err = s.Next(); err != nil {
			return fmt.Errorf("starting a program: %w", err)
		}
	}
	if failure, _ := io.ReadAll(socket); len(failure) > 0 {
		return fmt.Errorf("starting a program: %w", unix.Errno(failure[0]))
	}
	return nil
}

// Next waits for a system call. The error is io.EOF once the process has ended.
func (s *Supervised) Next() (SystemCall, error) {
	for {
		files := [...]unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}, {Fd: int32(s.pidFD), Events: unix.POLLIN}}
		var call SystemCall
		_, err := unix.Poll(files[:], -1)
		if err == nil {
			if files[0].Revents&unix.POLLIN == 0 {
				return call, io.EOF
			}
			err = s.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call))
		}
		// ENOENT is for a call that a signal has withdrawn.
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.ENOENT) {
			return call, err
		}
	}
}

// Answer gives a call its result, without the kernel making it. An error is a negative errno.
func (s *Supervised) Answer(call SystemCall, result int64) {
	s.send(&verdict{id: call.id, value: result})
}

// Allow lets the kernel make a call. Only its Args may be the reason: what they point to can still change.
func (s *Supervised) Allow(call SystemCall) {
	s.send(&verdict{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE})
}

// Any failure but an interruption means that the caller no longer waits.
func (s *Supervised) send(v *verdict) {
	for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
		err = s.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(v))
	}
}

func (s *Supervised) control(request uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), request, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

// ReadMemory copies from the process, and reports whether it has all those bytes.
func (s *Supervised) ReadMemory(address uint64, into []byte) bool {
	return s.copyMemory(unix.ProcessVMReadv, address, into)
}

// WriteMemory copies to the process, and reports whether it may itself write all those bytes.
func (s *Supervised) WriteMemory(address uint64, from []byte) bool {
	return s.copyMemory(unix.ProcessVMWritev, address, from)
}

func (s *Supervised) copyMemory(move func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), address uint64, data []byte) bool {
	for len(data) > 0 {
		local := unix.Iovec{Base: &data[0]}
		local.SetLen(len(data))
		moved, err := move(s.Pid(), []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(address), Len: len(data)}}, 0)
		if err != nil || moved == 0 {
			return false
		}
		address, data = address+uint64(moved), data[moved:]
	}
	return true
}

// Pid is the id of the process, and of its first thread.
func (s *Supervised) Pid() int { return s.process.Pid }

// Usage gives the number of the process's threads, and the bytes of its address space.
func (s *Supervised) Usage() (threads int, memory uint64, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.Pid()))
	if err != nil {
		return 0, 0, err
	}
	const threadsField, memoryField = 17, 20 // after the name, which is in parentheses
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= memoryField {
		return 0, 0, fmt.Errorf("a process's status is too short: %q", stat)
	}
	threads, threadsErr := strconv.Atoi(string(fields[threadsField]))
	memory, err = strconv.ParseUint(string(fields[memoryField]), 10, 64)
	return threads, memory, errors.Join(threadsErr, err)
}

// Kill ends the process, if it has not ended.
func (s *Supervised) Kill() { _ = s.process.Kill() }

// Close ends the process if need be, and says how it ended.
func (s *Supervised) Close() *os.ProcessState {
	s.Kill()
	state, _ := s.process.Wait() // it fails only for a process that is not our child
	unix.Close(s.pidFD)
	unix.Close(s.listener)
	return state
}
