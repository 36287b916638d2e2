package isa

import (
	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/base/ptx"
)

var copyFamilies = []*family{
	{
		summary:  "Starts a copy of 4, 8 or 16 bytes from global to shared memory, and goes on. A shorter source size, or a true predicate, fills the rest with zeros.",
		caveat:   "Here the bytes land only when the thread waits for them, so a missing wait shows. On a GPU they may land sooner.",
		fidelity: Hardware, build: buildCopy,
		terms: map[string]string{
			"async": "without waiting for it", "shared": "to the block's shared memory", "shared::cta": "to the block's shared memory", "global": "from global memory",
		},
		forms: []string{"cp.async ca|cg shared|shared::cta@80/7.8 global" + cacheHint + prefetchSize + " @80/7.0"},
	},
	{
		summary: "Groups this thread's asynchronous copies, and waits for them.", fidelity: Hardware, build: buildCopyWait,
		terms: map[string]string{
			"async": "asynchronous copies", "commit_group": "close a group of the copies started since the last",
			"wait_group": "wait until no more than that many of the newest groups are in flight", "wait_all": "wait for every copy",
		},
		forms: []string{"cp.async commit_group|wait_group|wait_all @80/7.0"},
	},
}

func buildCopy(in *instruction) {
	to, from := in.Address(in.Next(), machine.Shared), in.Address(in.Next(), machine.Global)
	size := in.Immediate(in.Next())
	if size != 16 && (in.has("cg") || size != 4 && size != 8) {
		in.Fail("cp.async copies 4, 8 or 16 bytes, and with .cg only 16")
	}
	supplied := in.copySourceSize(size)
	in.cachePolicy()
	in.Op.Carry = machine.ThroughMemory
	in.eachLane(func(c *machine.Context, lane int) {
		started, count := machine.Copy{Op: c.Op, Lane: lane, Address: to.At(c, lane), Size: int(size)}, supplied(c, lane)
		if count > size {
			c.Stop(machine.OutOfBounds, lane, "gives a source size of %d for a copy of %d bytes", count, size)
			return
		}
		if count > 0 {
			source := machine.Access{Lane: lane, Space: from.Space, Address: from.At(c, lane), Size: int(count), Mode: machine.Reads | machine.Async}
			copy(started.Data[:], c.TouchAligned(source, started.Size))
		}
		c.StartCopy(started)
	})
}

// copySourceSize takes the optional operand that shortens or drops the source.
func (in *instruction) copySourceSize(size uint64) func(c *machine.Context, lane int) uint64 {
	switch {
	case in.Remaining() <= int(bit(in.has("L2::cache_hint"))):
		return always(size)
	case in.RegisterType(in.Peek()) == "pred":
		in.Needs(since("80/7.5"))
		ignored := in.steering("pred")
		return func(c *machine.Context, lane int) uint64 { return size * (1 - c.Regs[ignored][lane]) }
	default:
		if written := in.Peek(); written.Kind == ptx.Literal && written.Constant.Bits > size {
			in.FailAt(written.Span, "the source size is at most the copy's %d bytes", size)
		}
		count := in.steering("u32")
		return func(c *machine.Context, lane int) uint64 { return c.Regs[count][lane] }
	}
}

func buildCopyWait(in *instruction) {
	if in.has("commit_group") {
		in.Op.Exec = (*machine.Context).CommitCopies
		return
	}
	age := 0
	if in.has("wait_group") {
		age = int(uint32(in.Immediate(in.Next()))) + 1
	}
	in.Op.Exec = func(c *machine.Context) { c.AwaitCopies(age) }
}
