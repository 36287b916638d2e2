package web

import (
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/go-chi/chi/v5"

	"ptxplay/internal/app/gallery"
	"ptxplay/internal/app/wire"
)

// locatedTours keeps each tour's answer, since a whole class asks for it at once and it takes several compiles.
type locatedTours struct {
	sync.Mutex
	byID map[string]wire.Tour
}

func (s *server) listTours(*http.Request) ([]wire.TourSummary, error) {
	return wire.FromTours(s.tours), nil
}

func (s *server) loadTour(r *http.Request) (wire.Tour, error) {
	at := slices.IndexFunc(s.tours, func(t gallery.Tour) bool { return t.ID == chi.URLParam(r, "id") })
	if at < 0 {
		return wire.Tour{}, failure(http.StatusNotFound, "there is no tour of that name; Examples lists those that there are")
	}
	s.located.Lock()
	defer s.located.Unlock()
	if tour, ok := s.located.byID[s.tours[at].ID]; ok {
		return tour, nil
	}
	states, err := s.tours[at].Locate(r.Context(), s.bench.For(clientName(r)), s.examples)
	if errors.Is(err, gallery.ErrUnreached) {
		return wire.Tour{}, failure(http.StatusConflict, "%v", err)
	}
	if err != nil {
		return wire.Tour{}, err
	}
	tour := wire.FromTour(s.tours[at], states)
	if s.located.byID == nil {
		s.located.byID = map[string]wire.Tour{}
	}
	s.located.byID[tour.ID] = tour
	return tour, nil
}
