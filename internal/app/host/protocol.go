package host

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"regexp"
	"slices"
	"syscall"
)

// The program makes system call messageCall with the addresses of a message and of room for a reply.
// native/ptxplay_protocol.cpp has the same constants and structures.
const (
	messageCall                                = 0x7000
	maxName, maxArguments, maxDepth, maxOrders = 64, 16, 96, 32
)

const (
	callMessage = iota + 1
	faultMessage
	// moreOrdersMessage follows a reply that was full of orders.
	moreOrdersMessage
	orderFailedMessage
)

type message struct {
	Kind  uint64
	Name  [maxName]byte
	Args  [maxArguments]uint64
	Depth uint64
	Stack [maxDepth]uint64
}

// An order is a change to the address space, which only the process itself can make.
type order struct {
	action, address, size uint64
	// detail is an offset in the shared file, or an Access.
	detail uint64
}

const (
	mapOrder = iota + 1
	unmapOrder
	protectOrder
)

// ErrMalformed is the end of a program that sent what our half of it never sends.
var ErrMalformed = errors.New("the program sent a malformed message to the CUDA runtime; it may have overwritten the runtime's memory")

var (
	messageSize = binary.Size(message{})
	identifier  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// exchange serves one message.
func (p *Process) exchange(ctx context.Context, handler Handler, messageAddress, replyAddress uint64) error {
	encoded := make([]byte, messageSize)
	if p.Read(messageAddress, encoded) != nil {
		return ErrMalformed
	}
	var m message
	if _, err := binary.Decode(encoded, binary.LittleEndian, &m); err != nil || m.Depth > maxDepth {
		return ErrMalformed
	}
	value, err := p.dispatch(ctx, handler, &m)
	if err != nil {
		return err
	}
	orders := p.orders[:min(len(p.orders), maxOrders)]
	p.orders = p.orders[len(orders):]
	words := []uint64{value, uint64(len(orders))}
	for _, o := range orders {
		words = append(words, o.action, o.address, o.size, o.detail)
	}
	p.sent = orders
	reply, _ := binary.Append(nil, binary.LittleEndian, words) // it fails only for other types
	if p.Write(replyAddress, reply) != nil {
		return ErrMalformed
	}
	return nil
}

func (p *Process) dispatch(ctx context.Context, handler Handler, m *message) (uint64, error) {
	switch {
	case m.Kind == moreOrdersMessage:
		return 0, nil
	case m.Kind == orderFailedMessage:
		return 0, MemoryLimit
	case len(p.orders) > 0:
		return 0, ErrMalformed // orders left unread would pile up here
	case m.Kind == faultMessage:
		return p.fault(ctx, handler, m)
	}
	name, _, terminated := bytes.Cut(m.Name[:], []byte{0})
	if m.Kind != callMessage || !terminated || !identifier.Match(name) || p.crash != nil {
		return 0, ErrMalformed
	}
	return handler.Call(ctx, p, Call{Name: string(name), Args: m.Args, Stack: slices.Clone(m.Stack[:m.Depth])})
}

var faultSignals = []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGABRT, syscall.SIGTRAP}

// fault gives 1 if the program may go on.
func (p *Process) fault(ctx context.Context, handler Handler, m *message) (uint64, error) {
	fault := Fault{Signal: syscall.Signal(m.Args[0]), Stack: slices.Clone(m.Stack[:m.Depth])}
	if !slices.Contains(faultSignals, fault.Signal) {
		return 0, ErrMalformed
	}
	if fault.HasAddress = m.Args[1] != 0; fault.HasAddress {
		fault.Address, fault.Write = m.Args[2], m.Args[3] != 0
	}
	isJump, stackPointer := m.Args[4] != 0, m.Args[5]
	_, isShared := p.shared.find(fault.Address, 1)
	if isShared && fault.Signal == syscall.SIGSEGV && !isJump && p.crash == nil {
		p.Protect(fault.Address, 1, ReadWrite)
		return 1, handler.Touch(ctx, p, fault)
	}
	fault.StackOverflow = fault.HasAddress && !isJump && overflowsStack(fault.Address, stackPointer)
	if p.crash == nil {
		p.crash = &fault
	}
	return 0, nil
}

// overflowsStack judges a bad address. The first thread's stack is known, so a big frame there is told wherever it is touched.
func overflowsStack(address, stackPointer uint64) bool {
	const redZone = 256 // a function uses a little below its stack pointer
	end := stackPointer + pageSize
	if stackPointer < stackTop-stackSize {
		end = stackTop
	}
	return address+redZone >= stackPointer && address < end
}
