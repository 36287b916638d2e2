package web

import (
	"net"
	"net/http"
	"slices"

	"ptxplay/internal/app/host"
)

// forwardingHeaders are those that a proxy adds to a request.
var forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via"}

// isPrivate says that only this machine's own users reach a server. Loopback does not show that by itself, since a proxy
// may stand in front of it.
func (c Config) isPrivate(ip net.IP) bool {
	return ip.IsLoopback() && len(c.Hosts) == 0 && len(c.TrustedProxies) == 0 && c.BasePath == ""
}

func isForwarded(r *http.Request) bool {
	return slices.ContainsFunc(forwardingHeaders, func(name string) bool { return r.Header.Get(name) != "" })
}

// refusePrograms says why a request may not run a whole program, or is nil.
func (s *server) refusePrograms(r *http.Request) error {
	const instead = "; `playground exec` runs one on your own machine"
	switch asked := s.config.Programs; {
	case asked != nil && !*asked:
		return failure(http.StatusForbidden, "whole programs are turned off on this server"+instead)
	case asked == nil && (!s.isPrivate || isForwarded(r)):
		return failure(http.StatusForbidden, "a server that others can reach runs whole programs only if it is started with --programs"+instead)
	}
	if missing := s.bench.Toolkit().Missing; missing != "" {
		return failure(http.StatusConflict, "%s", missing)
	}
	if err := host.CanConfine(); err != nil {
		return failure(http.StatusConflict, "this server cannot confine whole programs (%v), so it does not run them"+instead, err)
	}
	return nil
}
