package web

import (
	_ "embed" // For the description.
	"net/http"
)

//go:generate go run ./internal/openapi -out openapi.json
//go:generate node ui/generate-schema.js openapi.json ui/src/api/schema.ts

//go:embed openapi.json
var openAPI []byte

func serveOpenAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(openAPI) // It fails only when the client has gone.
}
