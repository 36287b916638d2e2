package program

import (
	"errors"

	"ptxplay/emulate"
	"ptxplay/internal/app/workbench"
)

const (
	// Saving a device compares all its memory. A run may compare freeScanBytes, and scanBytesPerStep more for each step of its
	// launches, so that many small launches beside large buffers are not slowed down.
	freeScanBytes, scanBytesPerStep = 1 << 30, 256
	// savedLaunchBytes is about what a launch takes besides its memory, and the list of its pages takes one part in pageShare of that.
	savedLaunchBytes, pageShare = 2 << 10, 512
)

// errReached ends a program that was run only to get to one launch.
var errReached = errors.New("the launch has been reached")

// savedLaunch is all that it takes to run a launch again.
type savedLaunch struct {
	Launch
	build  *workbench.Build
	device *emulate.SavedDevice
	call   emulate.Call
}

// recorder saves the device before launches, while that fits its budget.
type recorder struct {
	// only is the number of the one launch to save, at which the program ends. It is 0 for a whole run.
	only          int
	budget, bytes int
	launches      map[int]*savedLaunch
	latest        *emulate.SavedDevice
	// steps counts those of the launches so far, and scanned the bytes compared.
	steps, scanned int64
	// count is how many launches the whole program made, or 0 if that is unknown.
	count int
}

func (r *recorder) record(device *emulate.Device, build *workbench.Build, call emulate.Call, launch Launch) error {
	if r.only != launch.Number && !r.canAfford(device) {
		return nil
	}
	saved := device.Save(r.latest)
	r.scanned += int64(device.Bytes())
	size := saved.Bytes() + savedLaunchBytes + device.Bytes()/pageShare
	if r.only == 0 && r.bytes+size > r.budget {
		r.budget = 0
		return nil
	}
	if r.launches == nil {
		r.launches = map[int]*savedLaunch{}
	}
	r.launches[launch.Number] = &savedLaunch{launch, build, saved, call}
	r.latest, r.bytes = saved, r.bytes+size
	if r.only != 0 {
		return errReached
	}
	return nil
}

func (r *recorder) canAfford(device *emulate.Device) bool {
	return device.Bytes() < r.budget && r.scanned < freeScanBytes+r.steps*scanBytesPerStep
}
