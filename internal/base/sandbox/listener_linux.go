package sandbox

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// SystemCall is a call that waits for a verdict: the kernel's struct seccomp_notif.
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

// A listener is the descriptor on which a seccomp filter submits calls.
type listener int

// receiveListener takes what the shim sends down a socket: a listener, or why it has none.
func receiveListener(socket int) (listener, error) {
	text, control := make([]byte, 1024), make([]byte, unix.CmsgSpace(4))
	length, controlLength, _, _, err := unix.Recvmsg(socket, text, control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return -1, err
	}
	if controlLength < unix.CmsgLen(4) {
		return -1, fmt.Errorf("the sandbox did not start: %s", strings.TrimSpace(string(text[:length])))
	}
	received := int(*descriptorIn(control))
	// This hands the processor straight to the other side, which makes a call several times quicker. It needs Linux 6.6.
	_ = unix.IoctlSetInt(received, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return listener(received), nil
}

// descriptorIn points into a control message that carries one descriptor.
func descriptorIn(control []byte) *int32 { return (*int32)(unsafe.Pointer(&control[unix.CmsgLen(0)])) }

// next waits for a call. The error is io.EOF once the process has been reaped, or its pidfd, which may be -1, says that it has ended.
func (l listener) next(pidFD int) (SystemCall, error) {
	for {
		files := [...]unix.PollFd{{Fd: int32(l), Events: unix.POLLIN}, {Fd: int32(pidFD), Events: unix.POLLIN}}
		var call SystemCall
		_, err := unix.Poll(files[:], -1)
		if err == nil && files[0].Revents == unix.POLLERR {
			continue // a signal to us interrupted the kernel's look at the queue
		}
		if err == nil && files[0].Revents&unix.POLLIN == 0 {
			return call, io.EOF
		}
		if err == nil {
			err = l.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call))
		}
		// ENOENT is for a call that a signal has withdrawn.
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.ENOENT) {
			return call, err
		}
	}
}

// Answer gives a call its result, without the kernel making it. An error is a negative errno.
func (l listener) Answer(call SystemCall, result int64) {
	l.send(&verdict{id: call.id, value: result})
}

// Allow lets the kernel make a call. Only its Args can make that safe: what they point to can still change.
func (l listener) Allow(call SystemCall) {
	l.send(&verdict{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE})
}

// Any failure but an interruption means that the caller no longer waits.
func (l listener) send(v *verdict) {
	for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
		err = l.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(v))
	}
}

func (l listener) control(request uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l), request, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

func (l listener) close() { unix.Close(int(l)) }
