package document

import (
	"encoding/json"
	"errors"
	"fmt"
)

// storedVersion rises only when a field changes its meaning. Unmarshal must then convert every earlier version.
const storedVersion = 1

// ErrNewerFormat reports a stored document that only a later release can read.
var ErrNewerFormat = errors.New("it was saved by a newer release of the playground; upgrade this one")

type stored struct {
	Version  int      `json:"version"`
	Document Document `json:"document"`
}

// Marshal gives a document's stored form. Equal documents give equal bytes.
func Marshal(d Document) ([]byte, error) {
	return json.Marshal(stored{Version: storedVersion, Document: d})
}

// Unmarshal reads the stored form of this release or any earlier one.
func Unmarshal(data []byte) (Document, error) {
	// The version is read alone first, since a newer document may not fit today's types.
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return Document{}, fmt.Errorf("the stored document is damaged: %w", err)
	}
	switch {
	case header.Version > storedVersion:
		return Document{}, ErrNewerFormat
	case header.Version < 1:
		return Document{}, errors.New("the stored document is damaged: it has no version")
	}
	var s stored
	if err := json.Unmarshal(data, &s); err != nil {
		return Document{}, fmt.Errorf("the stored document is damaged: %w", err)
	}
	return s.Document, nil
}
