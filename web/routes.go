package web

import (
	"context"
	"net/http"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"ptxplay/internal/gallery"
	"ptxplay/internal/governor"
	"ptxplay/internal/limits"
	"ptxplay/internal/snippet"
	"ptxplay/internal/workbench"
)

type server struct {
	config   Config
	limits   limits.Limits
	governor *governor.Governor
	bench    *workbench.Workbench
	store    snippet.Store
	examples []gallery.Example
	tours    []gallery.Tour
	located  locatedTours
	// serving ends when the server starts to shut down.
	serving context.Context
	sockets sync.WaitGroup
}

func newServer(serving context.Context, config Config, bench *workbench.Workbench, store snippet.Store) (*server, error) {
	examples, err := gallery.Load()
	if err != nil {
		return nil, err
	}
	tours, err := gallery.LoadTours(examples)
	if err != nil {
		return nil, err
	}
	within := config.Limits.OrDefaults()
	// The rest of the server's memory is for the cache, for work between two pauses, and for garbage.
	shared := governor.New(int(within.ServerMemory)*3/8, within.Workers)
	return &server{config: config, limits: within, governor: shared, bench: bench, store: store, examples: examples, tours: tours, serving: serving}, nil
}

func (s *server) routes() http.Handler {
	r := chi.NewRouter()
	r.Use(recoverPanics, secureHeaders, refuseForeignHosts(s.config.Hosts), middleware.GetHead)
	r.NotFound(refuse(http.StatusNotFound, "there is nothing at this path; the page is at / and the API under /api/v1/"))
	r.MethodNotAllowed(refuse(http.StatusMethodNotAllowed, "this path does not take that method; use POST to send a document, and GET otherwise"))

	r.Get("/healthz", serveHealth)
	r.Get("/", servePage)
	r.Get("/s/{id}", servePage)
	r.Get("/embed/{id}", serveEmbed)
	r.With(middleware.Compress(compressionLevel)).Get("/static/*", serveAsset)

	r.Route("/api/v1", func(r chi.Router) {
		r.Use(refuseCrossOrigin, limitRate(s.config.RateLimit))
		r.Get("/toolchain", endpoint(s.toolchain))
		r.With(middleware.Compress(compressionLevel)).Get("/examples", endpoint(s.listExamples))
		r.Get("/tours", endpoint(s.listTours))
		r.Get("/instructions/{name}", endpoint(describeInstruction))
		r.Get("/snippets/{id}", endpoint(s.loadSnippet))
		r.With(admitAtMost(s.limits.Sessions, "debug sessions")).Get("/debug", s.debug)

		// Each kind has its own queue, so that endless runs cannot take the places of compiles.
		compiles, runs := r.With(admitAtMost(s.limits.Queue, "compiles")), r.With(admitAtMost(s.limits.Queue, "runs"))
		compiles.Get("/tours/{id}", endpoint(s.loadTour))
		compiles.Post("/compile", job(s, s.compile))
		runs.Post("/run", job(s, s.run))
		runs.Post("/equivalence", job(s, s.checkEquivalence))
		r.With(admitAtMost(s.limits.Queue, "links to save")).Post("/snippets", job(s, s.saveSnippet))
	})
	return r
}
