package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"reflect"
	"strings"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/app/workbench"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/governor"
)

const (
	retryAfterSeconds = "1"
	internalError     = "the playground has a bug, and this request ran into it; please report it with your source"
)

// statusError is an error whose message is meant for the client.
type statusError struct {
	code    int
	message string
}

func (e *statusError) Error() string { return e.message }

func failure(code int, format string, args ...any) error {
	return &statusError{code, fmt.Sprintf(format, args...)}
}

// endpoint serves what a function returns, as JSON.
func endpoint[Answer any](answer func(*http.Request) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := answer(r)
		switch {
		case err == nil:
			writeJSON(w, http.StatusOK, body)
		case r.Context().Err() == nil: // Otherwise the client has gone, which is why it failed.
			code, message := explain(err)
			writeError(w, code, message)
		}
	}
}

// explain gives the code and message for an error. One that nobody foresaw goes to the log alone, as it may name the server's files.
func explain(err error) (code int, message string) {
	if known, ok := errors.AsType[*statusError](err); ok {
		return known.code, known.message
	}
	if errors.Is(err, governor.ErrBusy) {
		return http.StatusServiceUnavailable, "the server has reached its memory limit; try again in a moment"
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return http.StatusServiceUnavailable, "the request reached its time limit before its turn came; try again in a moment"
	}
	if errors.Is(err, document.ErrTooLarge) {
		return http.StatusRequestEntityTooLarge, err.Error()
	}
	if _, ok := errors.AsType[*workbench.RequestError](err); ok {
		return http.StatusBadRequest, err.Error()
	}
	slog.Error("a request failed", "error", err)
	return http.StatusInternalServerError, internalError
}

func refuse(code int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { writeError(w, code, message) }
}

func writeError(w http.ResponseWriter, code int, message string) {
	if code == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", retryAfterSeconds)
	}
	writeJSON(w, code, wire.Error{Error: message})
}

func writeJSON(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // It fails only when the client has gone.
}

func decodeJSON(data []byte, into any) error {
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := "the request"
		if mismatch.Field != "" {
			// The path starts with the Go name of an embedded document.
			place = "the field " + strings.TrimPrefix(mismatch.Field, "Document.")
		}
		return failure(http.StatusBadRequest, "%s must be %s, not a JSON %.40s", place, jsonKind(mismatch.Type), mismatch.Value)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return failure(http.StatusBadRequest, "the request is not valid JSON: %v, at byte %d", err, syntax.Offset)
	}
	return err
}

func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct:
		return "an object"
	default:
		return "an integer"
	}
}
