package web

import (
	"net/http"
	"sync"
)

// queue bounds the requests of one kind that are at work or waiting, and refuses further ones at once.
type queue struct {
	// share is the most places that one client may have.
	limit, share int
	what         string

	mutex    sync.Mutex
	total    int
	byClient map[string]int
}

func newQueue(limit, share int, what string) *queue {
	return &queue{limit: limit, share: share, what: what, byClient: map[string]int{}}
}

// newSharedQueue keeps the last eighth of the places from any one client.
func newSharedQueue(limit int, what string) *queue { return newQueue(limit, limit-limit/8, what) }

func (q *queue) enter(client string) (leave func(), err error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	const busy, advice = http.StatusServiceUnavailable, "; try again in a moment"
	switch {
	case q.total >= q.limit:
		return nil, failure(busy, "the server is busy with its limit of %d %s"+advice, q.limit, q.what)
	case q.byClient[client] >= q.share:
		return nil, failure(busy, "this address has reached its share of the server's limit of %d %s"+advice, q.limit, q.what)
	}
	q.total++
	q.byClient[client]++
	return func() { q.leave(client) }, nil
}

func (q *queue) leave(client string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.total--
	q.byClient[client]--
	if q.byClient[client] == 0 {
		delete(q.byClient, client)
	}
}

func (q *queue) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		leave, err := q.enter(clientName(r))
		if err != nil {
			code, message := explain(err)
			writeError(w, code, message)
			return
		}
		defer leave()
		next.ServeHTTP(w, r)
	})
}

func shareQueue(limit int, what string) guard { return newSharedQueue(limit, what).admit }

// admitAtMost lets one client have every place.
func admitAtMost(limit int, what string) guard { return newQueue(limit, limit, what).admit }
