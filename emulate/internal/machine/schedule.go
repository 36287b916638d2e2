package machine

import "ptxplay/emulate/internal/lanes"

// SchedulerVersion changes whenever the same launch would take its steps in another order, which moves what a step number names.
const SchedulerVersion = 1

const (
	// warpQuantum is how many steps a warp takes before the next has its turn.
	warpQuantum = 4096
	// Blocks run one after another, but one that has polled this often may be waiting for a later block, and gives way.
	maxBlockPolls = 4096
	// The blocks of a program's cooperative launch are known to wait for each other.
	maxCooperativePolls = 16
	// maxResident is above what any GPU holds at once of a kernel that needs all its blocks to be resident.
	maxResident = 4096
	checkBytes  = 13
	// maxEffort is how many bytes may be cleared before the caller gets to look at its clock.
	maxEffort = 8 << 20
)

// Run goes on until the machine is at a step, the run ends or, after one step at least, it has PausedEarly. Where it pauses has
// no effect on what happens.
func (m *Machine) Run(until int64) {
	if m.PausedEarly || m.effort > maxEffort {
		m.PausedEarly, m.effort = false, 0
	}
	for ; !m.Ended && m.Step < until && !m.PausedEarly; m.PausedEarly = m.effort > maxEffort {
		block := m.Resident[0]
		m.runWarp(block, block.Warps[block.turn], min(until, m.Limits.Steps))
		if !m.Ended {
			m.schedule()
		}
		if !m.Ended && m.Step >= m.Limits.Steps {
			m.StopAtLimit("the run reached the limit of " + groupDigits(m.Limits.Steps) + " warp instructions")
		}
	}
}

// Next is the group that takes the next step, and its first thread. The run must not have ended.
func (m *Machine) Next() (*Group, Thread) {
	block := m.Resident[0]
	group := &block.Warps[block.turn].Groups[0]
	return group, Thread{block.Index, block.turn*lanes.Count + group.Mask.First()}
}

// StopAtLimit ends the run between two steps.
func (m *Machine) StopAtLimit(reason string) {
	group, thread := m.Next()
	m.end(Finding{Kind: Limit, Message: reason + "; is there an endless loop?", Line: group.Op().Line, Thread: thread, Step: m.Step, Count: 1})
}

// schedule leaves a runnable warp in turn, or ends the run.
func (m *Machine) schedule() {
	block := m.Resident[0]
	if m.quantum > 0 && block.Warps[block.turn].runnable() {
		return
	}
	m.quantum = warpQuantum
	switch {
	case block.live == 0:
		m.finishBlock()
		if len(m.Resident) == 0 && m.started < m.Grid.Count() {
			m.Resident = append(m.Resident, m.startBlock())
		}
		m.Ended = len(m.Resident) == 0
	case !block.passTurn():
		m.deadlock(block, "no thread of the block can go on")
	case block.polls >= maxBlockPolls, block.polls >= maxCooperativePolls && m.Cooperative && m.HasHost:
		m.giveWay(block)
	}
}

func (b *Block) passTurn() bool {
	for range b.Warps {
		if b.turn++; b.turn == len(b.Warps) {
			b.turn = 0
		}
		if b.Warps[b.turn].runnable() {
			return true
		}
	}
	return false
}

// giveWay sends a polling block to the back of the queue, and admits a new one if there is room.
func (m *Machine) giveWay(block *Block) {
	block.polls = 0
	// Half the memory stays free for the calls and stacks of the blocks that are already running.
	// The checks keep several bytes for each shared one. That counts with or without them, so that both take the same steps.
	room := len(m.Resident) < maxResident && m.held+m.blockBytes()+len(m.Resident)*m.SharedBytes*checkBytes <= m.Limits.MemoryBytes/2
	if m.started < m.Grid.Count() && room {
		m.Resident[0] = m.startBlock()
		m.Resident = append(m.Resident, block)
		return
	}
	if m.stalled(block) {
		m.deadlock(block, "every thread that can run is waiting for memory that nobody changes")
		return
	}
	m.Resident = append(m.Resident[1:], block)
}
