package host

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"ptxplay/internal/base/sandbox"
)

// A program that has a folder may make these calls. Landlock keeps them to the folder.
var (
	pathCalls = []int32{
		unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_ACCESS, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2,
		unix.SYS_READLINK, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_MKDIR, unix.SYS_MKDIRAT, unix.SYS_RMDIR, unix.SYS_UNLINK,
		unix.SYS_UNLINKAT, unix.SYS_RENAME, unix.SYS_RENAMEAT,
	}
	descriptorCalls = []int32{
		unix.SYS_READ, unix.SYS_READV, unix.SYS_PREAD64, unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_PWRITE64, unix.SYS_LSEEK,
		unix.SYS_FSTAT, unix.SYS_FTRUNCATE, unix.SYS_FSYNC, unix.SYS_GETDENTS64, unix.SYS_CLOSE,
	}
	// The other commands of fcntl can signal other processes.
	descriptorCommands = []uint64{unix.F_GETFL, unix.F_GETFD, unix.F_SETFD}
)

// libraryFiles are where the C library looks by itself, and does without.
var libraryFiles = []string{"/etc/localtime", "/usr/share/", "/usr/lib/", "/sys/", "/proc/"}

// isFolderFile reports whether a descriptor can be one that the program has opened in its folder.
func (r *run) isFolderFile(descriptor uint64) bool {
	file := int32(descriptor)
	if file >= 0 && file <= int32(Stderr) {
		return r.redirected[file]
	}
	return r.options.Folder != "" && file != sandbox.SharedFile && file < randomFile
}

// redirect lets freopen put a file in the place of a standard stream.
func (r *run) redirect(from, to uint64) int64 {
	if !r.isFolderFile(from) || to > uint64(Stderr) {
		return failure(unix.EPERM)
	}
	r.redirected[to] = true
	return allowed
}

func (r *run) usesFolder(call sandbox.SystemCall) bool {
	if r.isFolderFile(call.Args[0]) {
		isCommand := call.Number == unix.SYS_FCNTL && slices.Contains(descriptorCommands, call.Args[1])
		if isCommand || slices.Contains(descriptorCalls, call.Number) {
			return true
		}
	}
	return r.options.Folder != "" && slices.Contains(pathCalls, call.Number)
}

func (r *run) open(pathAddress, flags uint64) int64 {
	path, err := r.ReadString(pathAddress, unix.PathMax)
	if err != nil {
		return failure(unix.EFAULT)
	}
	if file, exists := devices[path]; exists {
		return file
	}
	writes := flags&unix.O_ACCMODE == unix.O_WRONLY || flags&unix.O_ACCMODE == unix.O_RDWR
	switch {
	case flags&unix.O_TRUNC != 0 && !writes:
		// The first two versions of Landlock miss an opening that only truncates.
	case r.options.Folder != "" && isInFolder(path, r.options.Folder):
		return allowed
	case slices.ContainsFunc(libraryFiles, func(prefix string) bool { return strings.HasPrefix(path, prefix) }):
	case r.options.Folder != "":
		r.note(fmt.Sprintf("The program could not open %.200q, which is outside its folder.", path))
	default:
		r.note(fmt.Sprintf("The program could not open %.200q: programs have no files, except with `playground exec --dir`.", path))
	}
	return failure(unix.EACCES)
}

// isInFolder only chooses the message. It is Landlock that decides, so it does not matter that the path can change.
func isInFolder(path, folder string) bool {
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(folder, path)
	}
	return filepath.IsLocal(path)
}
