package web

import (
	"net/http"
	"strings"
	"testing"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/document"
)

func TestALinkOpensInCapitalsAndWithASlashAfterIt(t *testing.T) {
	c := startWithoutLLVM(t, Config{})
	id := call[wire.Link](c, "snippets", rotate).ID
	for _, typed := range []string{id + "/", strings.ToUpper(id), strings.ToUpper(id) + "/?from=slide"} {
		if got := call[document.Document](c, "snippets/"+typed, nil); got.Source != rotateIR {
			t.Errorf("%s holds %+v", typed, got)
		}
		for page, frameable := range map[string]bool{"/s/": false, "/embed/": true} {
			got := c.send("GET", page+typed, nil)
			locked := strings.Contains(got.header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
			if got.code != http.StatusOK || !strings.Contains(got.body, `id="app"`) || locked == frameable {
				t.Errorf("%s%s answered %d, %v", page, typed, got.code, got.header)
			}
		}
	}
}
