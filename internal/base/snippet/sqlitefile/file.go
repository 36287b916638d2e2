// Package sqlitefile reads what is left of a damaged SQLite database, by the format at sqlite.org/fileformat2.html.
// SQLite itself stops at the first bad page, and cannot reach the good ones below it.
package sqlitefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
)

const (
	magic = "SQLite format 3\x00"
	// pageSize is SQLite's default. It is taken as known, since the header that states it may be lost.
	pageSize = 4096
	// The header's fields for the free list.
	firstTrunkAt, freeCountAt = 32, 36

	logHeaderSize, frameHeaderSize = 32, 24
)

var bigEndian = binary.BigEndian

// File is a database with its write-ahead log.
type File struct {
	file  *os.File
	pages uint32
	// logged holds the pages that have a later version in the log.
	logged map[uint32][]byte
}

// Open changes nothing, and takes no lock.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	log, err := os.ReadFile(path + "-wal")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &File{pages: uint32((info.Size() + pageSize - 1) / pageSize), logged: map[uint32][]byte{}}
	f.readLog(log)
	f.file, err = os.Open(path)
	return f, err
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// readLog takes the frames of committed transactions. Those without the header's salt are left over from an earlier log.
func (f *File) readLog(log []byte) {
	if len(log) < logHeaderSize {
		return
	}
	salt := log[16:24]
	var pending [][]byte
	for frame := range slices.Chunk(log[logHeaderSize:], frameHeaderSize+pageSize) {
		if len(frame) < frameHeaderSize+pageSize || !bytes.Equal(frame[8:16], salt) {
			continue
		}
		pending = append(pending, frame)
		if commits := bigEndian.Uint32(frame[4:]) != 0; commits {
			for _, committed := range pending {
				f.logged[bigEndian.Uint32(committed)] = committed[frameHeaderSize:]
			}
			pending = nil
		}
	}
	for f.logged[f.pages+1] != nil {
		f.pages++
	}
}

// page gives zeros for whatever is past the end or cannot be read, as on a bad sector.
func (f *File) page(number uint32) []byte {
	if page := f.logged[number]; page != nil {
		return page
	}
	page := make([]byte, pageSize)
	_, _ = f.file.ReadAt(page, (int64(number)-1)*pageSize)
	return page
}

// Unfreed gives the pages that are not on the free list, where deleted rows linger, and tells whether that list is whole.
func (f *File) Unfreed() (pages []uint32, whole bool) {
	header, free := f.page(1), map[uint32]bool{}
	for trunk := bigEndian.Uint32(header[firstTrunkAt:]); trunk != 0 && !free[trunk]; {
		page := f.page(trunk)
		free[trunk] = true
		for i := range min(bigEndian.Uint32(page[4:]), pageSize/4-2) {
			free[bigEndian.Uint32(page[8+4*i:])] = true
		}
		trunk = bigEndian.Uint32(page)
	}
	for number := uint32(2); number <= f.pages; number++ {
		if !free[number] {
			pages = append(pages, number)
		}
	}
	return pages, bytes.HasPrefix(header, []byte(magic)) && uint32(len(free)) == bigEndian.Uint32(header[freeCountAt:])
}
