package host

import (
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"

	"ptxplay/internal/base/sandbox"
)

const (
	// These descriptors exist only here. The sandbox allows too few real ones to reach the last two.
	stdinFile, randomFile, nullFile = 0, 1000, 1001
	// chunkSize is the most that one call reads or writes. The C library asks again for the rest.
	chunkSize = 1 << 20
)

var devices = map[string]int64{
	"/dev/stdin": stdinFile, "/dev/stdout": int64(Stdout), "/dev/stderr": int64(Stderr),
	"/dev/random": randomFile, "/dev/urandom": randomFile, "/dev/null": nullFile,
}

// input is what has come from Options.Stdin and has not been read.
type input struct {
	unread []byte
	ended  bool
}

func (r *run) useStream(call sandbox.SystemCall) int64 {
	file, address, size := int32(call.Args[0]), call.Args[1], call.Args[2]
	switch call.Number {
	case unix.SYS_READ:
		return r.read(file, address, size)
	case unix.SYS_GETRANDOM:
		return r.read(randomFile, call.Args[0], call.Args[1])
	case unix.SYS_WRITE:
		return r.write(file, address, size)
	case unix.SYS_WRITEV:
		return r.writeEach(file, address, size)
	case unix.SYS_LSEEK:
		return failure(unix.ESPIPE)
	case unix.SYS_IOCTL:
		return failure(unix.ENOTTY)
	}
	return 0
}

func (r *run) read(file int32, address, size uint64) int64 {
	var data []byte
	switch file {
	case stdinFile:
		for size > 0 && len(r.input.unread) == 0 && !r.input.ended {
			r.awaitInput()
		}
		data = r.input.unread[:min(size, uint64(len(r.input.unread)))]
		r.input.unread = r.input.unread[len(data):]
	case randomFile:
		data = make([]byte, min(size, chunkSize))
		_, _ = r.random.Read(data) // it never fails
	case nullFile:
	default:
		return failure(unix.EBADF)
	}
	if r.Write(address, data) != nil {
		return failure(unix.EFAULT)
	}
	return int64(len(data))
}

// awaitInput reads on another goroutine, since nothing can interrupt a reader.
func (r *run) awaitInput() {
	if r.options.Stdin == nil || !r.deadline.Stop() {
		r.input.ended = true
		return
	}
	timeLeft := time.Until(r.ends)
	arrived := make(chan input, 1)
	go func() {
		data := make([]byte, 64<<10)
		size, err := r.options.Stdin.Read(data)
		arrived <- input{data[:size], err != nil}
	}()
	select {
	case r.input = <-arrived:
	case <-r.ctx.Done():
		r.input.ended = true
	}
	r.ends = time.Now().Add(timeLeft)
	r.deadline.Reset(timeLeft)
}

func (r *run) write(file int32, address, size uint64) int64 {
	stream, size := Stream(file), min(size, chunkSize)
	if file == nullFile {
		return int64(size)
	}
	if stream != Stdout && stream != Stderr {
		return failure(unix.EBADF)
	}
	data := make([]byte, size)
	if r.Read(address, data) != nil {
		return failure(unix.EFAULT)
	}
	r.Print(stream, data)
	return int64(size)
}

func (r *run) writeEach(file int32, address, count uint64) (written int64) {
	const mostPieces = 1024
	if count > mostPieces {
		return failure(unix.EINVAL)
	}
	pieces := make([]struct{ Address, Size uint64 }, count)
	if !r.load(address, pieces) {
		return failure(unix.EFAULT)
	}
	for _, piece := range pieces {
		result := r.write(file, piece.Address, piece.Size)
		if result < 0 && written == 0 {
			return result
		}
		written += max(result, 0)
		if uint64(result) != piece.Size || r.ctx.Err() != nil {
			break
		}
	}
	return written
}

// load reads a structure of the kernel's from the program.
func (r *run) load(address uint64, value any) bool {
	data := make([]byte, binary.Size(value))
	if r.Read(address, data) != nil {
		return false
	}
	_, err := binary.Decode(data, binary.LittleEndian, value)
	return err == nil
}

// store writes one, and gives the call's result.
func (r *run) store(address uint64, value any, result int64) int64 {
	if data, err := binary.Append(nil, binary.LittleEndian, value); err != nil || r.Write(address, data) != nil {
		return failure(unix.EFAULT)
	}
	return result
}
