package page

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"ptxplay/static"
)

func render(t *testing.T, data Data) string {
	t.Helper()
	var html strings.Builder
	if err := Index(data).Render(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func TestEveryURLIsAnAssetUnderTheBase(t *testing.T) {
	for base, prefix := range map[string]string{"": "/static/", "/tools/ptx/": "/tools/ptx/static/"} {
		urls := regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(render(t, Data{Base: base}), -1)
		if len(urls) != 3 {
			t.Fatalf("base %q: got %q, want an icon, a style sheet and a script", base, urls)
		}
		for _, url := range urls {
			name, found := strings.CutPrefix(url[1], prefix)
			if _, err := fs.Stat(static.FS, name); !found || err != nil {
				t.Errorf("base %q: %s is not an asset under %s", base, url[1], prefix)
			}
		}
	}
}

func TestTheShellSuitsAStrictPolicy(t *testing.T) {
	html := render(t, Data{Nonce: "abc"})
	if !strings.Contains(html, `nonce="abc"`) {
		t.Error("the nonce is missing")
	}
	if inline := regexp.MustCompile(`<style| style=| on\w+=|<script[^>]*>[^<]`).FindString(html); inline != "" {
		t.Errorf("the shell has inline code: %s", inline)
	}
}
