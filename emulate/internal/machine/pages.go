package machine

import (
	"bytes"
	"slices"
)

const pageSize = 16 << 10

// pages holds the bytes of each region, by its address. Those that have not changed are shared with an earlier copy.
type pages map[uint64][][]byte

// takePages copies the bytes of the regions, which it leaves with none. The list of regions must be the caller's own.
func (d *Device) takePages(earlier pages) pages {
	taken := make(pages, len(d.Regions))
	for i := range d.Regions {
		region := &d.Regions[i]
		old, copied := earlier[region.Base], make([][]byte, 0, (len(region.Data)+pageSize-1)/pageSize)
		for page := range slices.Chunk(region.Data, pageSize) {
			if at := len(copied); at < len(old) && bytes.Equal(old[at], page) {
				copied = append(copied, old[at])
			} else {
				copied = append(copied, bytes.Clone(page))
			}
		}
		taken[region.Base], region.Data = copied, nil
	}
	return taken
}

func (d *Device) putPages(from pages) {
	for i := range d.Regions {
		d.Regions[i].Data = bytes.Join(from[d.Regions[i].Base], nil)
	}
}

func (p pages) sharedBytes(earlier pages) (shared int) {
	for base, own := range p {
		for at, old := range earlier[base][:min(len(own), len(earlier[base]))] {
			if &old[0] == &own[at][0] {
				shared += len(old)
			}
		}
	}
	return shared
}

// DeviceSnapshot is a device put aside between launches.
type DeviceSnapshot struct {
	device Device
	memory pages
	// Bytes is what it holds beyond the earlier one.
	Bytes int
}

// Save copies the device. earlier may be nil.
func (d *Device) Save(earlier *DeviceSnapshot) *DeviceSnapshot {
	var old pages
	if earlier != nil {
		old = earlier.memory
	}
	s := &DeviceSnapshot{device: d.withOwnList()}
	for _, region := range s.device.Regions {
		if region.Unwritten != nil {
			s.Bytes += len(region.Data) / 8
		}
	}
	s.memory = s.device.takePages(old)
	s.Bytes += d.Bytes() - s.memory.sharedBytes(old)
	return s
}

// DeviceBytes is what Restore takes.
func (s *DeviceSnapshot) DeviceBytes() int { return s.device.Bytes() }

// Restore makes a device that goes on from the snapshot.
func (s *DeviceSnapshot) Restore() *Device {
	d := s.device.withOwnList()
	d.putPages(s.memory)
	return &d
}

// withOwnList copies everything but the contents of the regions.
func (d *Device) withOwnList() Device {
	twin := *d
	twin.Regions = slices.Clone(d.Regions)
	for i := range twin.Regions {
		twin.Regions[i].Unwritten = twin.Regions[i].Unwritten.Clone()
	}
	return twin
}
