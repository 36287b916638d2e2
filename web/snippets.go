package web

import (
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/app/workbench"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/governor"
	"ptxplay/internal/base/snippet"
)

func (s *server) saveSnippet(r *http.Request, _ *governor.Turn, doc document.Document) (wire.Link, error) {
	if err := doc.ValidateWithin(s.limits.Source); err != nil {
		return wire.Link{}, &workbench.RequestError{Err: err}
	}
	id, err := s.store.Save(r.Context(), doc, s.limits)
	if errors.Is(err, document.ErrTooLarge) {
		return wire.Link{}, err
	}
	if err != nil {
		s.reportStoreError(r, "save", err)
		return wire.Link{}, s.explainUnsaved(err)
	}
	link := url.URL{Scheme: s.scheme(r), Host: r.Host, Path: s.config.BasePath + "/s/" + id}
	return wire.Link{ID: id, URL: link.String()}, nil
}

func (s *server) explainUnsaved(err error) error {
	const unsaved, advice = "the link was not saved, because ", "; copy your source, and tell whoever runs this server"
	switch {
	case errors.Is(err, snippet.ErrFull):
		return failure(http.StatusInsufficientStorage, unsaved+"stored links have reached their limit of %v"+advice, s.limits.Store)
	case errors.Is(err, snippet.ErrDiskFull):
		return failure(http.StatusInsufficientStorage, unsaved+"the server's disk is full"+advice)
	default:
		return failure(http.StatusServiceUnavailable, unsaved+"the server cannot write to its database; try again later")
	}
}

func (s *server) loadSnippet(r *http.Request) (document.Document, error) {
	doc, err := s.store.Load(r.Context(), chi.URLParam(r, "id"))
	switch {
	case errors.Is(err, snippet.ErrNotFound):
		return doc, failure(http.StatusNotFound, "there is no such link on this server; check that the whole address was copied")
	case errors.Is(err, document.ErrNewerFormat):
		return doc, failure(http.StatusServiceUnavailable, "this link cannot be opened: %v", err)
	case err != nil:
		s.reportStoreError(r, "load", err)
		return doc, failure(http.StatusServiceUnavailable, "the server cannot read this link from its database; try again later")
	}
	return doc, nil
}

func (s *server) reportStoreError(r *http.Request, operation string, err error) {
	if !clientHasGone(r) {
		s.metrics.storeErrors.WithLabelValues(operation).Inc()
		slog.Error("the store failed", "operation", operation, "error", err)
	}
}
