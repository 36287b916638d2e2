package check

import "slices"

const runBytes = recordBytes + 12

// run is neighbouring cells of one layer whose records differ only by a constant step in the thread. Most kernels fill
// a page with a few of those.
type run struct {
	first       record
	step        uint32
	cell, count uint16
	layer       uint8
}

func (r *run) at(index uint16) record {
	return record{r.first.thread + uint32(index)*r.step, r.first.time, r.first.what}
}

func (s *shadow) makeRoom() {
	for s.unpackedBytes > s.budget {
		oldest := s.unpacked[0]
		if s.unpacked, s.unpackedBytes = s.unpacked[1:], s.unpackedBytes-pageOverhead; oldest.layers != nil {
			s.pack(oldest)
		}
	}
	for s.packedBytes > s.budget {
		oldest := s.packed[0]
		if s.packed, oldest.listed = s.packed[1:], false; oldest.packed != nil {
			oldest.forgotten |= oldest.inUse
			s.discard(oldest)
		}
	}
}

func (s *shadow) pack(p *page) {
	var runs []run
	for index, layer := range p.layers {
		runs = appendRuns(runs, uint8(index), layer)
	}
	inUse := p.inUse
	s.discard(p)
	p.packed, p.inUse = slices.Clone(runs), inUse
	if s.packedBytes += len(runs) * runBytes; !p.listed {
		s.packed, p.listed = append(s.packed, p), true
	}
}

func appendRuns(runs []run, index uint8, layer []record) []run {
	for cell := 0; cell < len(layer); cell++ {
		if layer[cell].time == 0 {
			continue
		}
		next := run{first: layer[cell], cell: uint16(cell), count: 1, layer: index}
		if cell+1 < len(layer) {
			next.step = layer[cell+1].thread - next.first.thread
		}
		for ; cell+1 < len(layer) && layer[cell+1] == next.at(next.count); cell++ {
			next.count++
		}
		runs = append(runs, next)
	}
	return runs
}

func (s *shadow) unpack(p *page) {
	runs := p.packed
	s.discard(p)
	p.layers = new([layerCount][]record)
	s.unpacked, s.unpackedBytes = append(s.unpacked, p), s.unpackedBytes+pageOverhead+layersBytes
	for _, r := range runs {
		layer := s.layer(p, int(r.layer))
		for i := range r.count {
			layer[r.cell+i] = r.at(i)
		}
	}
}
