package nvcc

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// A cacheFile keeps a runtime's objects between runs, since compiling them costs as much as a small program. It only
// saves time, so every failure is passed over. It is empty where there is no place for it.
type cacheFile string

func cacheFor(runtime [sha256.Size]byte, toolkit *Toolkit, p *plan) cacheFile {
	folder, folderErr := os.UserCacheDir()
	compiler, compilerErr := os.Stat(p.compileCPP[0])
	if folderErr != nil || compilerErr != nil {
		return ""
	}
	key := fmt.Appendln(nil, runtime, runtimeFlags, toolkit.Version, p.compileCPP[0], compiler.Size(), compiler.ModTime().Unix())
	return cacheFile(filepath.Join(folder, "ptxplay", fmt.Sprintf("runtime-%x", sha256.Sum256(key))))
}

// load returns nil unless the file is whole, which gzip's checksum tells.
func (path cacheFile) load() (objects []string) {
	packed, _ := os.ReadFile(string(path))
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	encoded, err := io.ReadAll(reader)
	if err != nil || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&objects) != nil {
		return nil
	}
	return objects
}

func (path cacheFile) save(objects []string) {
	folder := filepath.Dir(string(path))
	if path == "" || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(folder, "new")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	writer := gzip.NewWriter(file)
	if errors.Join(gob.NewEncoder(writer).Encode(objects), writer.Close(), file.Close()) == nil {
		_ = os.Rename(file.Name(), string(path))
	}
}
