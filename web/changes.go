package web

import "ptxplay/internal/app/wire"

// sentRegisters is what the last state held. A large kernel has thousands, and a step changes a few.
type sentRegisters struct {
	id        int64
	registers []wire.Register
}

// leaveOut replaces a reply's registers with those that have changed, if its client has the last ones.
func (s *sentRegisters) leaveOut(request wire.Request, reply *wire.Reply) {
	last, now := *s, reply.State.Registers
	if request.Since == nil {
		*s = sentRegisters{}
		return
	}
	*s = sentRegisters{request.ID, now}
	if last.id == 0 || last.id != *request.Since || len(last.registers) != len(now) {
		return
	}
	reply.State.Registers, reply.Changed = nil, map[int]wire.Register{}
	for i, register := range now {
		if register != last.registers[i] {
			reply.Changed[i] = register
		}
	}
}

func (s *sentRegisters) bytes() int {
	const bytesPerRegister = 160
	return bytesPerRegister * len(s.registers)
}
