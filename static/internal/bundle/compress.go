package main

import (
	"bytes"
	"errors"
	"path/filepath"

	"github.com/andybalholm/brotli"
	"github.com/evanw/esbuild/pkg/api"
)

// smallestCompressed is about what fits in one packet anyway.
const smallestCompressed = 1400

// withCompressed adds a .br copy of each script and style sheet. Brotli's best level is too slow for a server to use.
func withCompressed(files []api.OutputFile) ([]api.OutputFile, error) {
	for _, file := range files {
		if filepath.Ext(file.Path) == ".woff2" || len(file.Contents) < smallestCompressed {
			continue
		}
		var packed bytes.Buffer
		writer := brotli.NewWriterLevel(&packed, brotli.BestCompression)
		_, err := writer.Write(file.Contents)
		if err = errors.Join(err, writer.Close()); err != nil {
			return nil, err
		}
		files = append(files, api.OutputFile{Path: file.Path + ".br", Contents: packed.Bytes()})
	}
	return files, nil
}
