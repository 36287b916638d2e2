package web

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/document"
)

func TestBehindAReverseProxy(t *testing.T) {
	const base = "/tools/ptx"
	direct := startWithoutLLVM(t, Config{BasePath: "tools/ptx/"})
	upstream, _ := url.Parse(strings.TrimSuffix(direct.url, base))
	proxy := httputil.NewSingleHostReverseProxy(upstream)
	for name, handler := range map[string]http.Handler{"keeping the base": proxy, "stripping it": http.StripPrefix(base, proxy)} {
		t.Run(name, func(t *testing.T) {
			site := http.NewServeMux()
			site.Handle(base, handler)
			site.Handle(base+"/", handler)
			front := httptest.NewServer(site)
			defer front.Close()
			browser, c := client{t: t, url: front.URL}, client{t: t, url: front.URL + base}

			link := call[wire.Link](c, "snippets", addOne)
			if link.URL != c.url+"/s/"+link.ID || call[document.Document](c, "snippets/"+link.ID, nil).Source != addOne.Source {
				t.Errorf("got %+v", link)
			}
			for _, path := range []string{"", "/", "/s/" + link.ID, "/embed/" + link.ID} {
				page := c.send("GET", path, nil)
				frameable := !strings.Contains(page.header.Get("Content-Security-Policy"), "frame-ancestors")
				if !strings.Contains(page.body, `data-base="`+base+`/"`) || frameable != strings.HasPrefix(path, "/embed") {
					t.Fatalf("%s: %+v", path, page)
				}
			}
			assets := regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(c.send("GET", "/", nil).body, -1)
			if len(assets) == 0 {
				t.Error("the page names no asset")
			}
			for _, asset := range assets {
				if got := browser.send("HEAD", asset[1], nil); got.code != 200 {
					t.Errorf("%s: %d", asset[1], got.code)
				}
			}
			if got := c.send("POST", "/api/v1/compile", addOne, "Origin", front.URL); got.code != 200 {
				t.Errorf("the page's own request: %+v", got)
			}
			if got := c.dial().ask(startAt(addOne, 0), step)[1]; got.State == nil || got.State.Step != 1 {
				t.Errorf("a step: %+v", got)
			}
		})
	}
	assertRefused(t, direct.send("GET", "x/", nil), 404, "nothing at this path")
}

func TestForwardedHeadersCountOnlyFromATrustedProxy(t *testing.T) {
	for _, c := range []struct {
		trusted  []string
		believed bool
	}{{nil, false}, {[]string{"10.0.0.0/8"}, false}, {[]string{"127.0.0.1", " 10.0.0.0/8"}, true}} {
		server := startWithoutLLVM(t, Config{TrustedProxies: c.trusted, RateLimit: 2})
		from := func(chain string) answer {
			return server.send("POST", "/api/v1/snippets", rotate, "X-Forwarded-For", chain, "X-Forwarded-Proto", "https, http")
		}
		if got := from("192.0.2.1"); strings.Contains(got.body, "https://") != c.believed {
			t.Errorf("trusting %v: %s", c.trusted, got.body)
		}
		var last answer
		for _, claimed := range "123456" {
			last = from("198.51.100." + string(claimed) + ", 192.0.2.1, 10.1.1.1")
		}
		if other := from("192.0.2.2"); last.code != 429 || (other.code == 200) != c.believed {
			t.Errorf("trusting %v: one client got %d, and another %d", c.trusted, last.code, other.code)
		}
	}
}

func TestHostingMistakesAreNamed(t *testing.T) {
	for want, config := range map[string]Config{
		"must be a path":   {BasePath: "https://example.edu/ptx"},
		"playground's own": {BasePath: "/s"},
		"or a network":     {TrustedProxies: []string{"proxy.example"}},
		"--metrics-addr":   {MetricsAddr: "9090"},
	} {
		config.Addr, config.DataDir, config.LLVMDir = "127.0.0.1:0", t.TempDir(), t.TempDir()
		if err := Serve(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
