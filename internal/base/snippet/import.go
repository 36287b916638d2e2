package snippet

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Imported counts what became of an export's links.
type Imported struct {
	Added, Present, Refused int
}

// Import adds an export's links under their own ids, whatever the limits. A link that cannot be added goes to refuse,
// and the rest go on. After an error, those that were counted stay.
func (s *Store) Import(ctx context.Context, from io.Reader, refuse func(error)) (Imported, error) {
	var counts Imported
	text, err := asText(from)
	if err != nil {
		return counts, err
	}
	decoder := json.NewDecoder(text)
	for number := 1; ; number++ {
		var link record
		switch err := decoder.Decode(&link); {
		case errors.Is(err, io.EOF):
			return counts, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return counts, fmt.Errorf("the file is cut short at link %d; copy it again", number)
		case err != nil:
			return counts, fmt.Errorf("link %d is not as playground export writes it: %w", number, err)
		case link.ID == "" || link.Body == "":
			return counts, fmt.Errorf("link %d is not as playground export writes it: it needs an id and a body", number)
		}
		body := []byte(link.Body)
		if !isIDOf(link.ID, body) {
			counts.Refused++
			refuse(fmt.Errorf("link %d, %.60q, does not match its id: it was edited, or saved in another encoding", number, link.ID))
			continue
		}
		if link.Created.IsZero() {
			link.Created = time.Now()
		}
		switch held, added, err := s.claim(ctx, link.ID, body, link.Created, math.MaxInt64); {
		case err != nil:
			return counts, err
		case added:
			counts.Added++
		case bytes.Equal(held, body):
			counts.Present++
		default:
			counts.Refused++
			refuse(fmt.Errorf("link %d, %q, is another document in this store; delete that one first to replace it", number, link.ID))
		}
	}
}

// asText undoes gzip, and the byte order mark or UTF-16 that a Windows shell saves.
func asText(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	file = buffered
	switch start, _ := buffered.Peek(len("SQLite")); { // Reading meets the same error.
	case string(start) == "SQLite":
		return nil, errors.New("this is a database, not an export; run playground export --data on its folder first")
	case bytes.HasPrefix(start, []byte{0x1f, 0x8b}):
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("the file's gzip header is damaged: %w", err)
		}
		file = unzipped
	}
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop)), nil
}
