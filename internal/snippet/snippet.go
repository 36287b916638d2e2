// Package snippet keeps the documents behind shared links.
package snippet

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"

	"ptxplay/internal/document"
)

const (
	maxStoredBytes = 2 << 20
	// shortestID gives 50 bits. An id that another document holds is lengthened until it is free.
	shortestID = 10
)

// idEncoding has one case and no i, l, o or u, so that an id can be read off a slide.
var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// ErrNotFound reports an id under which nothing is stored.
var ErrNotFound = errors.New("no such snippet")

// Store holds bytes by id and never changes them. It is safe for concurrent use.
type Store interface {
	// Add stores body unless the id is taken. Once it returns, what the id holds survives a crash.
	Add(ctx context.Context, id string, body []byte) error
	// Get gives an id's bytes, or ErrNotFound.
	Get(ctx context.Context, id string) ([]byte, error)
	Close() error
}

// Save stores a document and gives its id, which is the same each time.
func Save(ctx context.Context, store Store, doc document.Document) (string, error) {
	body, err := document.Marshal(doc)
	if err != nil {
		return "", err
	}
	if len(body) > maxStoredBytes {
		return "", fmt.Errorf("the document is %w for a link: the limit is %d MiB; use smaller buffers", document.ErrTooLarge, maxStoredBytes>>20)
	}
	sum := sha256.Sum256(body)
	digest := idEncoding.EncodeToString(sum[:])
	for length := shortestID; length <= len(digest); length++ {
		id := digest[:length]
		if err := store.Add(ctx, id, body); err != nil {
			return "", err
		}
		held, err := store.Get(ctx, id)
		if err != nil {
			return "", err
		}
		if bytes.Equal(held, body) {
			return id, nil
		}
	}
	return "", fmt.Errorf("snippet %s holds a document with another hash", digest)
}

// Load gives the document that Save stored under id.
func Load(ctx context.Context, store Store, id string) (document.Document, error) {
	body, err := store.Get(ctx, id)
	if err != nil {
		return document.Document{}, err
	}
	return document.Unmarshal(body)
}
