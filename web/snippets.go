package web

import (
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"ptxplay/internal/document"
	"ptxplay/internal/governor"
	"ptxplay/internal/snippet"
	"ptxplay/internal/wire"
	"ptxplay/internal/workbench"
)

func (s *server) saveSnippet(r *http.Request, _ *governor.Lease, doc document.Document) (wire.Link, error) {
	if err := doc.ValidateWithin(s.limits.Source); err != nil {
		return wire.Link{}, &workbench.RequestError{Err: err}
	}
	id, err := snippet.Save(r.Context(), s.store, doc)
	if errors.Is(err, document.ErrTooLarge) {
		return wire.Link{}, err
	}
	if err != nil {
		slog.Error("a link was not saved", "error", err)
		return wire.Link{}, failure(http.StatusServiceUnavailable, "the link was not saved, because the server cannot write to its store; try again later")
	}
	link := url.URL{Scheme: "http", Host: r.Host, Path: "/s/" + id}
	// Anyone can send this header, but it changes only their own answer.
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		link.Scheme = "https"
	}
	return wire.Link{ID: id, URL: link.String()}, nil
}

func (s *server) loadSnippet(r *http.Request) (document.Document, error) {
	doc, err := snippet.Load(r.Context(), s.store, chi.URLParam(r, "id"))
	switch {
	case errors.Is(err, snippet.ErrNotFound):
		return doc, failure(http.StatusNotFound, "there is no such link on this server; check that the whole address was copied")
	case errors.Is(err, document.ErrNewerFormat):
		return doc, failure(http.StatusServiceUnavailable, "this link cannot be opened: %v", err)
	case err != nil:
		slog.Error("a link was not read", "error", err)
		return doc, failure(http.StatusServiceUnavailable, "the server cannot read this link from its store; try again later")
	}
	return doc, nil
}
