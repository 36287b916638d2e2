package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5/middleware"
)

var (
	plainPath = regexp.MustCompile(`^[\w.~/-]*$`)
	// Under one of the server's own paths, it could not tell whether a proxy had stripped the base.
	ownPath = regexp.MustCompile(`^/(s|embed|static|api|healthz|readyz)(/|$)`)
)

// cleanBasePath gives "" or a path such as "/tools/ptx".
func cleanBasePath(typed string) (string, error) {
	base := strings.TrimSuffix(path.Clean("/"+typed), "/")
	switch {
	case !plainPath.MatchString(base):
		return "", fmt.Errorf("the base path %q must be a path such as /tools/ptx, of letters, digits and - . _ ~", typed)
	case ownPath.MatchString(base):
		return "", fmt.Errorf("the base path %q starts like one of the playground's own; choose another", typed)
	}
	return base, nil
}

// underBase serves every route with the base and without it, so a proxy may strip it or not.
func underBase(base string, routes http.Handler) http.Handler {
	stripped := http.StripPrefix(base, routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.EscapedPath()+"/", base+"/") {
			stripped.ServeHTTP(w, r)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// parseProxies takes networks and single addresses.
func parseProxies(typed []string) ([]netip.Prefix, error) {
	proxies := make([]netip.Prefix, len(typed))
	for i, text := range typed {
		text = strings.TrimSpace(text)
		if address, err := netip.ParseAddr(text); err == nil {
			proxies[i] = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
		} else if proxies[i], err = netip.ParsePrefix(text); err != nil {
			return nil, fmt.Errorf("the trusted proxy %q must be an address or a network, such as 127.0.0.1 or 10.0.0.0/8", text)
		}
	}
	return proxies, nil
}

// identifyClient takes the peer for the client, or behind trusted proxies the last forwarded address that is not theirs.
func identifyClient(proxies []netip.Prefix) guard {
	if len(proxies) == 0 {
		return middleware.ClientIPFromRemoteAddr
	}
	networks := make([]string, len(proxies))
	for i, proxy := range proxies {
		networks[i] = proxy.String()
	}
	return middleware.ClientIPFromXFF(networks...)
}

// clientAddress is the proxy's own where that names no client.
func clientAddress(r *http.Request) netip.Addr {
	if client := middleware.GetClientIPAddr(r.Context()); client.IsValid() {
		return client
	}
	return peerAddress(r)
}

func peerAddress(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // A TCP listener always gives one.
	return peer.Addr().Unmap().WithZone("")
}

// scheme is the one that the browser used. A chain of proxies lists that first.
func (s *server) scheme(r *http.Request) string {
	forwarded, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	trusted := slices.ContainsFunc(s.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peerAddress(r)) })
	if trusted && strings.EqualFold(strings.TrimSpace(forwarded), "https") {
		return "https"
	}
	return "http"
}
