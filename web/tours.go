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
	byID sync.Map
}

// locatedTour has a lock of its own, so that no other tour waits for its nvcc.
type locatedTour struct {
	sync.Mutex
	tour *wire.Tour
}

func (s *server) listTours(*http.Request) ([]wire.TourSummary, error) {
	return wire.FromTours(s.tours), nil
}

func (s *server) loadTour(r *http.Request) (wire.Tour, error) {
	at := slices.IndexFunc(s.tours, func(t gallery.Tour) bool { return t.ID == chi.URLParam(r, "id") })
	if at < 0 {
		return wire.Tour{}, failure(http.StatusNotFound, "there is no tour of that name; Examples lists those that there are")
	}
	if s.tours[at].RunsProgram() {
		if err := s.refusePrograms(r); err != nil {
			return wire.Tour{}, err
		}
	}
	stored, _ := s.located.byID.LoadOrStore(s.tours[at].ID, &locatedTour{})
	located := stored.(*locatedTour)
	located.Lock()
	defer located.Unlock()
	if located.tour != nil {
		return *located.tour, nil
	}
	bench := gallery.Bench{Workbench: s.bench.For(clientName(r)), Runner: s.programs.runner, Limits: s.limits}
	states, err := s.tours[at].Locate(r.Context(), bench, s.examples)
	if errors.Is(err, gallery.ErrUnreached) {
		return wire.Tour{}, failure(http.StatusConflict, "%v", err)
	}
	if err != nil {
		return wire.Tour{}, err
	}
	located.tour = new(wire.FromTour(s.tours[at], states))
	return *located.tour, nil
}
