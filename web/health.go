package web

import "net/http"

// serveHealth has nothing to check: the server accepts no request until it is ready.
func serveHealth(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

// serveReadiness does not ask the database. Replicas share it, so its loss would take them all out of service, though
// they can still compile and step.
func (s *server) serveReadiness(w http.ResponseWriter, r *http.Request) {
	if s.draining.Load() {
		writeError(w, http.StatusServiceUnavailable, "the server is shutting down; use another replica")
		return
	}
	serveHealth(w, r)
}
