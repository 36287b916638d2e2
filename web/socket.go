package web

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"ptxplay/internal/wire"
)

const (
	// maxQueuedRequests is how far a client may run ahead of its answers before the server stops reading.
	maxQueuedRequests = 16
	// pingInterval keeps proxies from closing a quiet connection, and finds clients that vanished.
	pingInterval = 30 * time.Second
)

// queued is a request that waits its turn. Its context ends when a later request interrupts it.
type queued struct {
	wire.Request
	ctx       context.Context
	release   context.CancelFunc
	malformed error
}

// debug answers a connection's requests in order, while another goroutine reads ahead for those that interrupt.
func (s *server) debug(w http.ResponseWriter, r *http.Request) {
	s.sockets.Add(1)
	defer s.sockets.Done()
	if r.Header.Get("Upgrade") == "" {
		writeError(w, http.StatusBadRequest, "this path is a WebSocket; connect to it with ws:// or wss://")
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	defer conn.CloseNow() //nolint:errcheck // There is nobody left to tell.
	conn.SetReadLimit(maxRequestBytes)

	ctx, hangUp := context.WithCancel(s.serving)
	defer hangUp()
	requests := make(chan queued, maxQueuedRequests)
	go func() {
		defer close(requests)
		defer hangUp()
		readRequests(ctx, conn, requests)
	}()
	go func() {
		defer hangUp()
		keepAlive(ctx, conn)
	}()

	d := debugger{bench: s.bench, notify: func(reply wire.Reply) {
		if writeReply(ctx, conn, reply) != nil {
			hangUp()
		}
	}}
	for request := range requests {
		if ctx.Err() != nil || writeReply(ctx, conn, d.answer(request)) != nil {
			return
		}
		request.release()
	}
}

func writeReply(ctx context.Context, conn *websocket.Conn, reply wire.Reply) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return wsjson.Write(ctx, conn, reply)
}

func readRequests(ctx context.Context, conn *websocket.Conn, requests chan<- queued) {
	interruptMove := func() {}
	// unanswered ends each request that may still be queued or at work.
	var unanswered []context.CancelFunc
	for {
		_, data, err := conn.Read(ctx)
		if err != nil {
			return
		}
		var next queued
		next.malformed = decodeJSON(data, &next.Request)
		if !onlyLooks(next.Request) {
			interruptMove()
		}
		if next.Type == wire.RequestStart || next.Type == wire.RequestPause {
			for _, interrupt := range unanswered {
				interrupt()
			}
		}
		next.ctx, next.release = context.WithCancel(ctx)
		unanswered = append(unanswered[max(len(unanswered)-maxQueuedRequests-1, 0):], next.release)
		if mayRunLong(next.Request) {
			interruptMove = next.release
		}
		select {
		case requests <- next:
		case <-ctx.Done():
			return
		}
	}
}

func keepAlive(ctx context.Context, conn *websocket.Conn) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pingInterval):
		}
		waiting, cancel := context.WithTimeout(ctx, pingInterval)
		err := conn.Ping(waiting)
		cancel()
		if err != nil {
			return
		}
	}
}
