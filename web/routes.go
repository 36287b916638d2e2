package web

import (
	"context"
	"net/http"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"ptxplay/internal/gallery"
	"ptxplay/internal/snippet"
	"ptxplay/internal/workbench"
)

const (
	// maxJobs bounds the requests with a document that are being read, waiting or at work.
	maxJobs    = 128
	maxSockets = 1024
)

type server struct {
	config   Config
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
	return &server{config: config, bench: bench, store: store, examples: examples, tours: tours, serving: serving}, nil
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
		r.With(admitAtMost(maxSockets)).Get("/debug", s.debug)

		jobs := r.With(admitAtMost(maxJobs), middleware.RequestSize(maxRequestBytes))
		jobs.Get("/tours/{id}", endpoint(s.loadTour))
		jobs.Post("/compile", endpoint(s.compile))
		jobs.Post("/run", endpoint(s.run))
		jobs.Post("/equivalence", endpoint(s.checkEquivalence))
		jobs.Post("/snippets", endpoint(s.saveSnippet))
	})
	return r
}
