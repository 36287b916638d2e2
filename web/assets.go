package web

import (
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"

	"github.com/go-chi/chi/v5"

	"ptxplay/static"
)

// acceptsBrotli does not match a weight of zero, which is a refusal.
var acceptsBrotli = regexp.MustCompile(`(?i)(^|,)\s*br\s*(;\s*q=0*\.?0*[1-9][\d.]*\s*)?(,|$)`)

// serveAsset prefers the copy that was compressed with the bundle.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := chi.URLParam(r, "*")
	if file, err := fs.Stat(static.FS, name); err != nil || file.IsDir() {
		writeError(w, http.StatusNotFound, "there is no such file; reload the page")
		return
	}
	// Each name holds a hash of the contents.
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("Vary", "Accept-Encoding")
	if _, err := fs.Stat(static.FS, name+".br"); err == nil && acceptsBrotli.MatchString(r.Header.Get("Accept-Encoding")) {
		w.Header().Set("Content-Encoding", "br")
		w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
		name += ".br"
	}
	http.ServeFileFS(w, r, static.FS, name)
}
