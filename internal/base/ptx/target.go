package ptx

import (
	"fmt"
	"regexp"
	"strconv"
)

// Version is a PTX ISA version times ten: 86 is 8.6.
type Version int

// LatestVersion is the newest ISA version that this package reads.
const LatestVersion Version = 92

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/10, v%10) }

var (
	versionPattern = regexp.MustCompile(`^(\d{1,2})\.(\d)$`)
	archPattern    = regexp.MustCompile(`^(?:sm|compute)_(\d{2,3})([af]?)$`)
)

// ParseVersion reads a version such as "8.6".
func ParseVersion(text string) (Version, bool) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	version, err := strconv.Atoi(match[1] + match[2])
	return Version(version), err == nil
}

// Arch is a target architecture. Suffix is "a" for one chip's own features, "f" for its family's, or empty.
type Arch struct {
	SM     int
	Suffix string
}

func (a Arch) String() string { return fmt.Sprintf("sm_%d%s", a.SM, a.Suffix) }

// ParseArch reads a name such as "sm_90a", and reports whether PTX has such a target.
func ParseArch(text string) (Arch, bool) {
	match := archPattern.FindStringSubmatch(text)
	if match == nil {
		return Arch{}, false
	}
	sm, err := strconv.Atoi(match[1])
	arch := Arch{sm, match[2]}
	return arch, err == nil && arch.FirstVersion() != 0
}

var firstVersions = map[int]Version{
	10: 10, 11: 10, 12: 12, 13: 12, 20: 20, 21: 20, 30: 30, 32: 40, 35: 31, 37: 41, 50: 40, 52: 41, 53: 42,
	60: 50, 61: 50, 62: 50, 70: 60, 72: 61, 75: 63, 80: 70, 86: 71, 87: 74, 88: 73, 89: 78, 90: 78,
	100: 86, 101: 86, 103: 88, 110: 90, 120: 87, 121: 88,
}

// FirstVersion is the lowest PTX version that knows the architecture, or 0 if none does.
func (a Arch) FirstVersion() Version {
	first := firstVersions[a.SM]
	switch {
	case first == 0, a.Suffix == "":
		return first
	case a.Suffix == "a" && a.SM >= 90:
		return max(first, 80)
	case a.Suffix == "f" && a.SM >= 100:
		return max(first, 88)
	default:
		return 0
	}
}
