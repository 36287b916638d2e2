package machine

import "slices"

// copyBytes is what a copy in flight counts against the memory limit.
const copyBytes = 64

// StartCopy queues a copy. It lands as late as the ISA allows, so that a missing wait shows.
func (c *Context) StartCopy(started Copy) {
	// A bad destination faults here, on the instruction that names it.
	target := Access{Lane: started.Lane, Space: Shared, Address: started.Address, Size: started.Size, Mode: Writes}
	if c.locate(&target, started.Size) && c.reserve(started.Lane, copyBytes) {
		c.Warp.Copies = append(c.Warp.Copies, started)
	}
}

// CommitCopies closes the running lanes' current group of copies.
func (c *Context) CommitCopies() {
	for i := range c.Warp.Copies {
		if pending := &c.Warp.Copies[i]; c.Mask.Has(pending.Lane) {
			pending.Age++
		}
	}
}

// LandCopies completes the running lanes' copies that have seen at least some number of commits.
func (c *Context) LandCopies(age int) {
	c.Warp.Copies = slices.DeleteFunc(c.Warp.Copies, func(pending Copy) bool {
		if !c.Mask.Has(pending.Lane) || pending.Age < age {
			return false
		}
		target := c.Touch(Access{Lane: pending.Lane, Space: Shared, Address: pending.Address, Size: pending.Size, Mode: Writes, Op: pending.Op})
		copy(target, pending.Data[:])
		c.held -= copyBytes
		c.Changed()
		return true
	})
}
