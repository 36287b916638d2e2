package program

import (
	"cmp"
	"fmt"
)

func (r *run) setMemory(c *call) error {
	to := &area{box: box{c.Args[3], c.Args[4], c.Args[5]}, address: c.Args[0], pitch: c.Args[6], slice: c.Args[7]}
	s, err := r.stream(c.Args[2])
	if err != nil {
		return err
	}
	if to.isEmpty() {
		r.checkSwappedSet(c)
		return nil
	}
	entry := c.enter(Set, r.pointerText(to.address))
	if err := r.resolve(c, to, "destination", "sets"); err != nil {
		return err
	}
	if to.kind() == pageableMemory {
		return fail(invalidValue, "the destination is ordinary host memory; use memset, or pass the pointer that cudaMalloc gave")
	}
	value := byte(c.Args[1])
	entry.Bytes, entry.Stream = to.bytes(), s.number
	entry.Summary = fmt.Sprintf("%s, %s of %#02x", to, bytesText(entry.Bytes), value)
	r.checkCount(c, to)

	w := &work{name: "the set", at: c.at, isTransfer: true}
	if r.options.Checks {
		w.touch(to.stretches(true))
	}
	r.enqueue(s, w)
	r.process.Advance(transferTime(entry.Bytes))
	if err := r.fill(to, value); err != nil {
		return err
	}
	if !c.isAsync() && to.kind() != deviceMemory {
		return r.wait(s.after)
	}
	return nil
}

func (r *run) fill(to *area, value byte) error {
	pattern := make([]byte, min(to.width, stagingBytes))
	for i := range pattern {
		pattern[i] = value
	}
	for row := range to.rows() {
		for done := uint64(0); done < to.width && r.fault == nil; done += stagingBytes {
			piece := pattern[:min(to.width-done, stagingBytes)]
			if into, onDevice := r.device.Write(row+done, len(piece)); onDevice {
				copy(into, piece)
			} else if err := cmp.Or(r.ctx.Err(), r.writeHost(row+done, piece)); err != nil {
				return err
			}
		}
	}
	return nil
}
