package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/go-chi/chi/v5"

	"ptxplay/static"
)

// An encoding is a way to compress an asset. Each asset is compressed once, when it is first asked for.
type encoding struct {
	name     string
	accepted *regexp.Regexp
	writer   func(io.Writer) io.WriteCloser
	// assets holds a func() []byte for each name.
	assets sync.Map
}

// brotliLevel is the last that takes only milliseconds.
const brotliLevel = 9

var encodings = []*encoding{
	newEncoding("br", func(w io.Writer) io.WriteCloser { return brotli.NewWriterLevel(w, brotliLevel) }),
	newEncoding("gzip", func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }),
}

func newEncoding(name string, writer func(io.Writer) io.WriteCloser) *encoding {
	// A weight of zero refuses an encoding.
	return &encoding{name: name, writer: writer, accepted: regexp.MustCompile(`(?i)(^|,)\s*` + name + `\s*(;\s*q=0*\.?0*[1-9][\d.]*\s*)?(,|$)`)}
}

func (e *encoding) compressed(name string) []byte {
	compress, _ := e.assets.LoadOrStore(name, sync.OnceValue(func() []byte {
		// The file is embedded and the output is in memory, so none of this can fail.
		data, _ := fs.ReadFile(static.FS, name)
		var packed bytes.Buffer
		w := e.writer(&packed)
		_, _ = w.Write(data)
		_ = w.Close()
		return packed.Bytes()
	}))
	return compress.(func() []byte)()
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := chi.URLParam(r, "*")
	if file, err := fs.Stat(static.FS, name); err != nil || file.IsDir() {
		writeError(w, http.StatusNotFound, "there is no such file; reload the page")
		return
	}
	// Each name holds a hash of the contents.
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("Vary", "Accept-Encoding")
	for _, e := range encodings {
		if path.Ext(name) != ".woff2" && e.accepted.MatchString(r.Header.Get("Accept-Encoding")) {
			w.Header().Set("Content-Encoding", e.name)
			w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(e.compressed(name)))
			return
		}
	}
	http.ServeFileFS(w, r, static.FS, name)
}
