// Package snippet keeps the documents behind shared links, in SQLite or PostgreSQL.
package snippet

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"strings"
	"time"

	"ptxplay/internal/base/document"
	"ptxplay/internal/base/limits"
)

const (
	// shortestID gives 50 bits. An id that another document holds is lengthened until it is free.
	shortestID = 10
	// idAlphabet has one case and no i, l, o or u, so that an id can be read off a slide.
	idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"
)

var idEncoding = base32.NewEncoding(idAlphabet).WithPadding(base32.NoPadding)

var (
	// ErrNotFound reports an id under which nothing is stored.
	ErrNotFound = errors.New("no such link")
	// ErrFull means that a new link would take the store past its limit.
	ErrFull = errors.New("the store has reached its limit")
	// ErrDiskFull means that the database has no room to write.
	ErrDiskFull = errors.New("the store's disk is full")
	// ErrDamaged means that some of what the database holds is not what was written.
	ErrDamaged = errors.New("the database is damaged")

	errBusy = errors.New("another process has locked the database")
)

func digestOf(body []byte) string {
	sum := sha256.Sum256(body)
	return idEncoding.EncodeToString(sum[:])
}

// isIDOf tells whether a body is the one that an id was made from.
func isIDOf(id string, body []byte) bool {
	return len(id) >= shortestID && strings.HasPrefix(digestOf(body), id)
}

// couldBeID keeps from the database what it would refuse as text, such as a NUL.
func couldBeID(id string) bool {
	return strings.Trim(id, idAlphabet) == ""
}

// Save stores a document and gives its id, which is the same each time. Once it returns, the link survives a crash.
func (s *Store) Save(ctx context.Context, doc document.Document, within limits.Limits) (string, error) {
	within = within.OrDefaults()
	body, err := document.Marshal(doc)
	if err != nil {
		return "", err
	}
	if len(body) > int(within.Link) {
		return "", fmt.Errorf("the document is %w for a link: the limit is %v; use smaller buffers", document.ErrTooLarge, within.Link)
	}
	// Saving takes several statements, which share one limit.
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	digest := digestOf(body)
	for length := shortestID; length <= len(digest); length++ {
		id := digest[:length]
		held, _, err := s.claim(ctx, id, body, time.Now(), int64(within.Store))
		if err != nil {
			return "", err
		}
		if bytes.Equal(held, body) {
			return id, nil
		}
	}
	return "", fmt.Errorf("link %s holds a document with another hash", digest)
}

// claim stores body unless the id is taken, and gives what the id then holds.
// It reads first, so that a link that exists needs no room.
func (s *Store) claim(ctx context.Context, id string, body []byte, created time.Time, capacity int64) (held []byte, added bool, err error) {
	if held, err = s.get(ctx, id); !errors.Is(err, ErrNotFound) {
		return held, false, err
	}
	if added, err = s.add(ctx, id, body, created, capacity); added || err != nil {
		return body, added, err
	}
	// Either another came first, or there was no room.
	if held, err = s.get(ctx, id); errors.Is(err, ErrNotFound) {
		err = ErrFull
	}
	return held, false, err
}

// Load gives the document that Save stored under id, which may be typed in capitals.
func (s *Store) Load(ctx context.Context, id string) (document.Document, error) {
	body, err := s.get(ctx, strings.ToLower(id))
	if err != nil {
		return document.Document{}, err
	}
	return document.Unmarshal(body)
}
