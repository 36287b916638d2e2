package program

import (
	"fmt"
	"strings"
)

// direction has the values of cudaMemcpyKind.
type direction uint32

const (
	hostToHost direction = iota
	hostToDevice
	deviceToHost
	deviceToDevice
	inferredDirection
)

func (d direction) String() string {
	return "cudaMemcpy" + [...]string{"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice", "Default"}[d]
}

func (d direction) toDevice() bool   { return d == hostToDevice || d == deviceToDevice }
func (d direction) fromDevice() bool { return d == deviceToHost || d == deviceToDevice }

// putsOnHost takes whether the destination and the source are on the device, and reports whether it says otherwise of one.
func (d direction) putsOnHost(destination, source bool) bool {
	return d != inferredDirection && (destination && !d.toDevice() || source && !d.fromDevice())
}

// checkDirection holds the kind of a copy against its pointers. Managed and pinned memory can be either side.
func (r *run) checkDirection(c *call, to, from *area) error {
	given := direction(c.Args[2])
	if given > inferredDirection {
		return fail(invalidMemcpyDirection, "%d is not a cudaMemcpyKind; check the order of the arguments", c.integer(2))
	}
	if given.putsOnHost(strings.Contains(c.Name, "ToSymbol"), strings.Contains(c.Name, "FromSymbol")) {
		return fail(invalidMemcpyDirection, "%s would put the variable on the host; leave that argument out", given)
	}
	actual := hostToHost
	if to.kind() >= deviceMemory {
		actual += hostToDevice
	}
	if from.kind() >= deviceMemory {
		actual += deviceToHost
	}
	fix := fmt.Sprintf("use %s or, since the destination comes first, swap the pointers", actual)
	if actual == hostToHost {
		fix = "pass the pointer that cudaMalloc gave, and not its address"
	}
	for _, side := range []struct {
		*area
		role     string
		onDevice bool
	}{{to, "destination", given.toDevice()}, {from, "source", given.fromDevice()}} {
		if variable := r.symbols[side.address]; variable != nil && variable.kind == deviceMemory {
			return fail(invalidValue, "the %s is the device variable %s, whose address host code cannot take; "+
				"use cudaMemcpyToSymbol or cudaMemcpyFromSymbol", side.role, variable.name)
		}
		if side.onDevice && side.kind() == pageableMemory {
			return fail(invalidValue, "with %s the %s must be device memory, but it is the host's; %s", given, side.role, fix)
		}
	}
	// A GPU's driver goes by the addresses here, so the copy works.
	if given.putsOnHost(to.kind() == deviceMemory, from.kind() == deviceMemory) {
		r.find(API, c.at, nowhere, "%s is given %s, but copies from %s memory to %s memory; use %s",
			c.Name, given, from.kind(), to.kind(), actual)
	}
	return nil
}
