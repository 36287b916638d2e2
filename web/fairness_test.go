package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/document"
)

// endlessCompile makes the preprocessor add up 2^60 copies of a number.
func endlessCompile(number int) string {
	source := fmt.Sprintf("#define X0 %d\n", number)
	for i := 1; i <= 60; i++ {
		source += fmt.Sprintf("#define X%d X%d + X%[2]d\n", i, i-1)
	}
	body, _ := json.Marshal(document.Document{Language: document.CUDA, Source: source + "#if X60\n#endif\n"})
	return string(body)
}

func TestEndlessCompilesDoNotHoldUpAQuickOneFromTheSameAddress(t *testing.T) {
	c := start(t, Config{Limits: Limits{Time: 5 * time.Minute, Workers: 2}})
	ctx, leave := context.WithCancel(t.Context())
	var endless sync.WaitGroup
	for i := range 3 {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, c.url+"/api/v1/compile", strings.NewReader(endlessCompile(i)))
		endless.Go(func() {
			if response, err := http.DefaultClient.Do(request); err == nil {
				t.Errorf("an endless compile ended first, with %s", response.Status)
				response.Body.Close()
			}
		})
	}
	// The first of these may arrive before the endless ones. The others find both workers taken.
	for i := range 3 {
		doc := rotate
		doc.Source += fmt.Sprintf("; %d", i)
		if got := call[wire.Compiled](c, "compile", doc); got.Status != "ok" {
			t.Errorf("got %+v", got)
		}
	}
	leave()
	endless.Wait()
}
