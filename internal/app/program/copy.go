package program

import (
	"cmp"
	"fmt"
	"time"
)

// stagingBytes is how much a copy within host memory moves at a time.
const stagingBytes = 1 << 20

// transferTime is the made-up time of a copy or a set.
func transferTime(bytes int) time.Duration { return time.Microsecond + time.Duration(bytes/16) }

func (r *run) copyMemory(c *call) error {
	size := box{c.Args[4], c.Args[5], c.Args[6]}
	to := area{box: size, address: c.Args[0], pitch: c.Args[7], slice: c.Args[8]}
	return r.copyArea(c, &to, &area{box: size, address: c.Args[1], pitch: c.Args[9], slice: c.Args[10]})
}

func (r *run) copyToSymbol(c *call) error {
	variable, err := r.variable(c.Args[0])
	if err != nil {
		return err
	}
	size := box{c.Args[4], 1, 1}
	return r.copyArea(c, &area{box: size, address: variable.address + c.Args[5]}, &area{box: size, address: c.Args[1]})
}

func (r *run) copyFromSymbol(c *call) error {
	variable, err := r.variable(c.Args[1])
	if err != nil {
		return err
	}
	size := box{c.Args[4], 1, 1}
	return r.copyArea(c, &area{box: size, address: c.Args[0]}, &area{box: size, address: variable.address + c.Args[5]})
}

func (r *run) copyArea(c *call, to, from *area) error {
	s, err := r.stream(c.Args[3])
	if err != nil || to.isEmpty() {
		return err
	}
	entry := c.enter(Copied, "")
	err = cmp.Or(r.resolve(c, to, "destination", "writes"), r.resolve(c, from, "source", "reads"))
	entry.Summary, entry.Stream = fmt.Sprintf("%s → %s", from, to), s.number
	if err != nil {
		return err
	}
	if err := r.checkDirection(c, to, from); err != nil {
		return err
	}
	entry.Bytes = to.bytes()
	entry.Summary += ", " + bytesText(entry.Bytes)
	r.checkCount(c, to, from)
	r.checkHostBlocks(c, to.width)

	w := &work{name: "the copy", at: c.at, isTransfer: true, makesResult: to.kind() != deviceMemory}
	if r.options.Checks {
		w.touch(append(to.stretches(true), from.stretches(false)...))
	}
	r.enqueue(s, w)
	r.process.Advance(transferTime(entry.Bytes))
	for i := uint64(0); r.fault == nil && i < to.height*to.depth; i++ {
		if err := cmp.Or(r.ctx.Err(), r.copyRow(to, from, i)); err != nil {
			return err
		}
	}
	if copyWaits(c, to, from) {
		return r.wait(s.after)
	}
	return nil
}

// copyWaits reports whether a copy returns only once it is done, and with it all that comes before it in its stream.
func copyWaits(c *call, to, from *area) bool {
	if c.isAsync() {
		return to.kind() == pageableMemory || to.kind() == pinnedMemory && from.kind() <= pinnedMemory
	}
	return to.kind() != deviceMemory || from.kind() != deviceMemory
}

func (r *run) copyRow(to, from *area, i uint64) error {
	target, source, size := to.row(i), from.row(i), int(to.width)
	switch {
	case to.in != nil && from.in != nil:
		// What nothing has written stays so, for the launch that reads it.
		if !r.device.IsUnwritten(source, size) || !r.device.IsUnwritten(target, size) {
			into, _ := r.device.Write(target, size)
			data, _ := r.device.Read(source, size)
			copy(into, data)
		}
		return nil
	case to.in != nil:
		into, _ := r.device.Write(target, size)
		return r.readHost(source, into)
	case from.in != nil:
		data, _ := r.device.Read(source, size)
		return r.writeHost(target, data)
	}
	staged := make([]byte, min(size, stagingBytes))
	for done := 0; done < size; done += len(staged) {
		staged = staged[:min(len(staged), size-done)]
		if err := r.readHost(source+uint64(done), staged); err != nil {
			return err
		}
		if err := r.writeHost(target+uint64(done), staged); err != nil {
			return err
		}
	}
	return nil
}
