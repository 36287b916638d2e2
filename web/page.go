package web

import (
	"crypto/rand"
	"net/http"

	"ptxplay/web/internal/page"
)

const compressionLevel = 5

func (s *server) servePage(w http.ResponseWriter, r *http.Request) {
	s.writePage(w, r, lockedPolicy)
}

// serveEmbed serves the only page that may be framed. It cannot edit a source, store a link or reach the visitor's draft.
func (s *server) serveEmbed(w http.ResponseWriter, r *http.Request) {
	s.writePage(w, r, frameablePolicy)
}

func (s *server) writePage(w http.ResponseWriter, r *http.Request, policy string) {
	// The editor creates a style sheet, which needs the nonce, and draws its underlines with data: images.
	nonce := rand.Text()
	w.Header().Set("Content-Security-Policy", policy+
		"; script-src 'self'; connect-src 'self'; font-src 'self'; img-src 'self' data:; style-src 'self' 'nonce-"+nonce+"'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	_ = page.Index(page.Data{Nonce: nonce, Base: s.config.BasePath + "/"}).Render(r.Context(), w) // It fails only when the client has gone.
}
