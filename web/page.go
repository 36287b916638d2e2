package web

import (
	"crypto/rand"
	"io/fs"
	"net/http"

	"github.com/go-chi/chi/v5"

	"ptxplay/static"
	"ptxplay/web/internal/page"
)

const compressionLevel = 5

func servePage(w http.ResponseWriter, r *http.Request) {
	writePage(w, r, lockedPolicy)
}

// serveEmbed serves the only page that may be framed. It cannot edit a source, store a link or reach the visitor's draft.
func serveEmbed(w http.ResponseWriter, r *http.Request) {
	writePage(w, r, frameablePolicy)
}

func writePage(w http.ResponseWriter, r *http.Request, policy string) {
	// The editor creates a style sheet, which needs the nonce, and draws its underlines with data: images.
	nonce := rand.Text()
	w.Header().Set("Content-Security-Policy", policy+
		"; script-src 'self'; connect-src 'self'; font-src 'self'; img-src 'self' data:; style-src 'self' 'nonce-"+nonce+"'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	_ = page.Index(page.Data{Nonce: nonce}).Render(r.Context(), w) // It fails only when the client has gone.
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := chi.URLParam(r, "*")
	if file, err := fs.Stat(static.FS, name); err != nil || file.IsDir() {
		writeError(w, http.StatusNotFound, "there is no such file; reload the page")
		return
	}
	// Each name holds a hash of the contents.
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeFileFS(w, r, static.FS, name)
}
