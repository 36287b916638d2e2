package machine

import "ptxplay/emulate/internal/lanes"

// Block is a running thread block.
type Block struct {
	Index  int
	Warps  []*Warp
	Shared []byte
	// Shadow belongs to the observer.
	Shadow any

	barriers [barrierCount]barrier
	// turn is the warp that runs, and live the number that have not exited.
	turn, live int
	// polls counts rounds of polling loops since the block last gave way to another.
	polls int
	watch stallWatch
}

func (s *Setup) warpCount() int { return (s.Block.Count() + lanes.Count - 1) / lanes.Count }

func (s *Setup) entryBase() int { return AlignUp(LocalBase, s.Entry.FrameAlign) }

func (s *Setup) entryStack() int { return s.entryBase() - LocalBase + s.Entry.FrameSize }

func (s *Setup) blockBytes() int {
	return s.SharedBytes + s.warpCount()*s.Entry.frameBytes() + s.Block.Count()*s.entryStack()
}

func (m *Machine) startBlock() *Block {
	m.held, m.effort = m.held+m.blockBytes(), m.effort+m.blockBytes()
	m.started++
	return m.NewBlock(m.started - 1)
}

// NewBlock makes a block as it is before its first step, without scheduling it.
func (m *Machine) NewBlock(index int) *Block {
	block := &Block{Index: index, Shared: make([]byte, m.SharedBytes), live: m.warpCount()}
	warps := make([]Warp, block.live)
	for i := range warps {
		present := lanes.All >> max(0, (i+1)*lanes.Count-m.Block.Count())
		root := m.newFrame(m.Entry)
		root.Regs[FrameBase].Fill(uint64(m.entryBase()))
		warps[i] = Warp{Index: i, Present: present, Live: present, spinners: present, Root: root, Groups: []Group{{Frame: root, Mask: present}}}
		m.prepareStacks(&warps[i])
		block.Warps = append(block.Warps, &warps[i])
	}
	return block
}

func (m *Machine) prepareStacks(w *Warp) {
	size := m.entryStack()
	stacks := make([]byte, w.Present.Size()*size)
	for lane := range w.Present.Each() {
		w.Stacks[lane] = stacks[lane*size:][:size:size]
		if !m.Entry.Kernel {
			for i, data := range m.arguments {
				w.write(Location{w.Root, &m.Entry.Params[i]}, lane, data, WrittenByCaller)
			}
		}
	}
}

// finishBlock retires the running block. It stays readable until the next one finishes.
func (m *Machine) finishBlock() {
	if m.Finished != nil {
		for _, w := range m.Finished.Warps {
			m.recycle(w.Root)
		}
	}
	m.Finished, m.Resident = m.Resident[0], m.Resident[1:]
	m.held -= m.blockBytes()
}

// FindBlock gives a block that is resident or has just finished, or nil.
func (m *Machine) FindBlock(index int) *Block {
	for _, block := range m.Resident {
		if block.Index == index {
			return block
		}
	}
	if m.Finished != nil && m.Finished.Index == index {
		return m.Finished
	}
	return nil
}

// Started reports whether a block has been scheduled yet.
func (m *Machine) Started(index int) bool { return index < m.started }
