package web

import (
	"errors"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"ptxplay/internal/gallery"
	"ptxplay/internal/wire"
)

func (s *server) listTours(*http.Request) ([]wire.TourSummary, error) {
	return wire.FromTours(s.tours), nil
}

func (s *server) loadTour(r *http.Request) (wire.Tour, error) {
	at := slices.IndexFunc(s.tours, func(t gallery.Tour) bool { return t.ID == chi.URLParam(r, "id") })
	if at < 0 {
		return wire.Tour{}, failure(http.StatusNotFound, "there is no tour of that name; Examples lists those that there are")
	}
	states, err := s.tours[at].Locate(r.Context(), s.bench, s.examples)
	if errors.Is(err, gallery.ErrUnreached) {
		return wire.Tour{}, failure(http.StatusConflict, "%v", err)
	}
	if err != nil {
		return wire.Tour{}, err
	}
	return wire.FromTour(s.tours[at], states), nil
}
