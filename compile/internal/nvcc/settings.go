package nvcc

import (
	"regexp"
	"slices"
	"strings"
)

// Settings are all that a user can choose about nvcc's command line. The caller has validated them.
type Settings struct {
	SM string
	// Level is "O0" or "O1" to optimise device code less. Anything else means nvcc's default, which is its highest.
	Level    string
	FastMath bool
	// KeepFunctions keeps the device functions that no kernel calls.
	KeepFunctions bool
	cpp20         bool
}

// cpp20Pattern finds what only C++20 has, and a build line in a comment that asks for it.
var cpp20Pattern = regexp.MustCompile(`-std[= ]c\+\+2[0a]\b|\bconcept\s+\w+\s*=|\b(consteval|constinit)\s+\w|operator\s*<=>|` +
	`[>)]\s*requires\s*[\w:]*[(<{]|#\s*include\s*<(span|concepts|ranges|bit|numbers|compare|format|source_location)>`)

// For chooses the language's standard. That is nvcc's default, unless a file needs more.
func (s Settings) For(files Files) Settings {
	s.cpp20 = slices.ContainsFunc(files, func(f File) bool { return cpp20Pattern.MatchString(f.Source) })
	return s
}

func (s Settings) flags() []string {
	architecture := strings.Replace(s.SM, "sm_", "compute_", 1)
	// The last two only accept more programs.
	flags := []string{"-gencode", "arch=" + architecture + ",code=" + architecture, "--extended-lambda", "--expt-relaxed-constexpr"}
	if s.cpp20 {
		flags = append(flags, "-std=c++20")
	}
	if s.Level == "O0" || s.Level == "O1" {
		flags = append(flags, "-Xcicc", "-"+s.Level)
	}
	if s.FastMath {
		flags = append(flags, "-use_fast_math")
	}
	if s.KeepFunctions {
		flags = append(flags, "--keep-device-functions")
	}
	return flags
}

// Command is what a user would type to get the PTX of a file.
func (s Settings) Command(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !strings.ContainsRune("./", r) && notInName.MatchString(string(r)) }) {
		name = "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return "nvcc -ptx " + strings.Join(s.flags(), " ") + " -I. -x cu " + name + " -o output.ptx"
}
