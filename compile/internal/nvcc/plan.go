package nvcc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/toolchain"
)

// A step is a tool's path and its arguments. The names in it are stand-ins, until forUnit replaces them.
type step []string

// The stand-ins for a source in each language. What is made of one has its stem.
const (
	cudaStem   = "ptxplay_cu"
	cppStem    = "ptxplay_cpp"
	cStem      = "ptxplay_c"
	objectsArg = "ptxplay_objects.o"
)

// A plan is what nvcc and g++ would run. Running it ourselves saves ptxas and fatbinary, lets the host's and the device's
// side go in parallel, and spares the sandbox processes that start others.
type plan struct {
	preprocessHost, splitHost, compileHost step
	preprocessDevice, compileDevice        step
	compileCPP, compileC, assemble         step
	listLines, locate                      step
	// readable is all that the steps read outside their folder, and env the environment of each tool.
	readable []string
	env      map[string][]string
}

func (t *Toolkit) plan(settings Settings) (*plan, error) {
	if known, found := t.plans.Load(settings); found {
		return known.(*plan), nil
	}
	folder, err := os.MkdirTemp("", "ptxplay-plan")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	said, err := ask(folder, t.Path, append(settings.flags(), "--dryrun", "--keep", "-lineinfo", "-allow-unsupported-compiler",
		"-c", cudaStem+".cu", cppStem+".cpp", cStem+".c")...)
	if err != nil {
		return nil, err
	}
	p, err := readPlan(said)
	if err != nil {
		return nil, fmt.Errorf("reading the steps of nvcc %s: %w", t.Version, err)
	}
	t.plans.Store(settings, p)
	return p, nil
}

var assignment = regexp.MustCompile(`^(\w+)=(.*)`)

// readPlan reads what nvcc --dryrun prints: variables, and then commands for a shell.
func readPlan(dryRun string) (*plan, error) {
	variables := map[string]string{}
	var commands []step
	for line := range strings.SplitSeq(dryRun, "\n") {
		line, isStep := strings.CutPrefix(line, "#$ ")
		if match := assignment.FindStringSubmatch(line); isStep && match != nil {
			variables[match[1]] = match[2]
		} else if isStep {
			commands = append(commands, words(strings.ReplaceAll(line, "$CICC_PATH", variables["CICC_PATH"])))
		}
	}
	var problems []error
	tool := func(name, input string) step {
		for _, command := range commands {
			if filepath.Base(command[0]) == name && slices.Contains(command, input) {
				return slices.Concat(step{lookIn(variables["PATH"], command[0])}, withoutModuleID(command[1:]))
			}
		}
		problems = append(problems, fmt.Errorf("none gives %s to %s", input, name))
		return step{name}
	}
	driven := func(command step, more ...string) step {
		s, err := expand(append(command, more...))
		problems = append(problems, err)
		return s
	}
	// Resolving each header's links would take most of the calls that the sandbox has to check.
	const asNamed, byteColumns = "-fno-canonical-system-headers", "-fdiagnostics-column-unit=byte"
	compiler := func(stem, extension string) step {
		// With DWARF 5, addr2line names the wrong file for templates and inline functions.
		return driven(toAssembly(tool("gcc", stem+extension), stem), asNamed, "-gdwarf-4", "-g1", "-fno-omit-frame-pointer", byteColumns)
	}
	p := &plan{
		preprocessHost:   driven(tool("gcc", cudaStem+".cpp4.ii"), asNamed, byteColumns),
		preprocessDevice: driven(tool("gcc", cudaStem+".cpp1.ii"), asNamed, byteColumns),
		splitHost:        tool("cudafe++", cudaStem+".cpp4.ii"),
		compileDevice:    tool("cicc", cudaStem+".cpp1.ii"),
		compileHost:      compiler(cudaStem, ".cudafe1.cpp"),
		compileCPP:       compiler(cppStem, ".cpp"),
		compileC:         compiler(cStem, ".c"),
		assemble:         driven(step{"gcc", "-c", cStem + ".s", "-o", cStem + ".o"}),
		listLines:        step{lookIn("", "readelf"), "--debug-dump=decodedline", "--wide", programName},
		locate:           step{lookIn("", "addr2line"), "--addresses", "--inlines", "--exe", programName},
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return p, p.findFiles(variables["NVVMIR_LIBRARY_DIR"])
}

// withoutModuleID leaves it to us to write the name that the two sides share, so that neither waits for the other.
func withoutModuleID(args step) step {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--gen_module_id_file" })
}

func toAssembly(command step, stem string) step {
	for i, arg := range command {
		switch arg {
		case "-c":
			command[i] = "-S"
		case stem + ".o":
			command[i] = stem + ".s"
		}
	}
	return command
}

// expand asks GCC's driver for the one tool that it would run.
func expand(command step) (step, error) {
	said, err := ask("/", command[0], slices.Concat([]string{"-###"}, command[1:])...)
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(said, "\n") {
		if s := words(line); strings.HasPrefix(line, " ") && len(s) > 0 {
			s[0] = lookIn("", s[0])
			return s, nil
		}
	}
	return nil, fmt.Errorf("%s names no tool; nvcc needs GCC", command[0])
}

// linkStep is g++'s, without the wrapper that it puts around the linker.
func linkStep(flags []string) (step, error) {
	s, err := expand(slices.Concat(step{"g++", "-fno-use-linker-plugin", objectsArg, "-o", programName}, flags))
	if err != nil {
		return nil, err
	}
	linker, err := ask("/", "g++", "-print-prog-name=ld")
	s[0] = lookIn("", strings.TrimSpace(linker))
	return s, err
}

// lookIn finds a tool in a list of folders, or else on PATH. One that is in neither fails when it is run.
func lookIn(folders, tool string) string {
	for _, folder := range filepath.SplitList(folders) {
		if path, err := exec.LookPath(filepath.Join(folder, tool)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	if path, err := exec.LookPath(tool); err == nil {
		return path
	}
	return tool
}

var wordPattern = regexp.MustCompile(`(?:"[^"]*"|[^\s"])+`)

func words(line string) step {
	list := wordPattern.FindAllString(line, -1)
	for i, word := range list {
		list[i] = strings.ReplaceAll(word, `"`, "")
	}
	return list
}

var searchList = regexp.MustCompile(`(?s)#include <\.\.\.> search starts here:\n(.*?)\nEnd of search list`)

// findFiles lists the tools with their shared libraries, the folders of headers, and those of the C and C++ libraries.
func (p *plan) findFiles(deviceLibrary string) error {
	link, err := linkStep(nil)
	if err != nil {
		return err
	}
	p.env = map[string][]string{}
	for _, s := range []step{p.compileCPP, p.compileC, p.splitHost, p.compileDevice, p.assemble, link, p.listLines, p.locate} {
		p.addTool(s[0])
	}
	args := slices.Clone(p.compileCPP[1:])
	args[slices.Index(args, cppStem+".cpp")], args[slices.Index(args, cppStem+".s")] = os.DevNull, "-"
	said, err := ask("/", p.compileCPP[0], append(args, "-E", "-v")...)
	list := searchList.FindStringSubmatch(said)
	if list == nil {
		return errors.Join(err, errors.New("g++ lists no folders of headers"))
	}
	for folder := range strings.SplitSeq(list[1], "\n") {
		p.readable = append(p.readable, strings.TrimSpace(folder))
	}
	for _, library := range []string{"libc.a", "libstdc++.a", "libgcc.a", "crt1.o"} {
		if path, _ := ask("/", "g++", "-print-file-name="+library); filepath.IsAbs(path) {
			p.readable = append(p.readable, path[:strings.LastIndex(path, "/")])
		}
	}
	p.readable = append(p.readable, deviceLibrary)
	return nil
}

// addTool tells the loader where a tool's libraries are. Its cache lists what else is installed, and a source could include that.
func (p *plan) addTool(path string) {
	files := slices.DeleteFunc(toolchain.FilesOf(path), func(file string) bool { return file == "/etc/ld.so.cache" })
	var folders []string
	for _, file := range files {
		if file != path {
			folders = append(folders, filepath.Dir(file))
		}
	}
	p.readable = append(p.readable, files...)
	// A program must be the same whenever it is built, also if it prints __DATE__.
	date := fmt.Sprint("SOURCE_DATE_EPOCH=", fixedTime.Unix())
	p.env[path] = []string{date, "LD_LIBRARY_PATH=" + strings.Join(slices.Compact(folders), ":")}
}

var standIn = regexp.MustCompile(`^(?:.*/)?ptxplay_(cu|cpp|c)(\..*)`)

// forUnit gives a step the names of a source and of what is made of it.
func (s step) forUnit(u unit) step {
	s = slices.Clone(s)
	for i, arg := range s {
		if match := standIn.FindStringSubmatch(arg); match != nil && match[2] == "."+match[1] {
			s[i] = u.name
		} else if match != nil {
			s[i] = u.made(match[2])
		}
	}
	return s
}
