package web

import "net/http"

// serveHealth has nothing to check: the server accepts no request until it is ready.
func serveHealth(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}
