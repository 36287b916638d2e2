package web

import (
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"testing"

	"ptxplay/internal/app/wire"
)

func TestOnlyLoopbackIsPrivate(t *testing.T) {
	for address, want := range map[string]bool{"127.0.0.1": true, "::1": true, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		if got := (Config{}).isPrivate(net.ParseIP(address)); got != want {
			t.Errorf("%s gave %v", address, got)
		}
	}
}

// These servers have no toolkit, so one that would serve programs says what to install.
func TestProgramsAreServedOnlyWhereThatIsMeant(t *testing.T) {
	const public, off, allowed = "started with --programs", "turned off", "no nvcc"
	forwarded := []string{"X-Forwarded-For", "192.0.2.1"}
	for name, test := range map[string]struct {
		config  Config
		headers []string
		want    string
	}{
		"loopback":          {Config{}, nil, allowed},
		"a public name":     {Config{Hosts: []string{"ptx.example.edu"}}, nil, public},
		"a trusted proxy":   {Config{TrustedProxies: []string{"127.0.0.1"}}, nil, public},
		"a base path":       {Config{BasePath: "/ptx"}, nil, public},
		"an unnamed proxy":  {Config{}, forwarded, public},
		"public, turned on": {Config{Hosts: []string{"ptx.example.edu"}, Programs: new(true)}, forwarded, allowed},
		"turned off":        {Config{Programs: new(false)}, nil, off},
	} {
		t.Run(name, func(t *testing.T) {
			test.config.CUDADir = t.TempDir()
			c, code := startWithoutLLVM(t, test.config), http.StatusForbidden
			if test.want == allowed {
				code = http.StatusConflict
			}
			assertRefused(t, c.send("POST", "/api/v1/execute", testProgram(t), test.headers...), code, test.want)
			var toolchain wire.Toolchain
			err := json.Unmarshal([]byte(c.send("GET", "/api/v1/toolchain", nil, test.headers...).body), &toolchain)
			if err != nil || toolchain.Programs || !strings.Contains(toolchain.NoPrograms, test.want) {
				t.Errorf("got %+v, %v", toolchain, err)
			}
			if test.headers != nil {
				return
			}
			for _, request := range []wire.Request{executing(testProgram(t)), startAt(launchOf(t, 1), 0)} {
				if got := c.dial().ask(request)[0]; !strings.Contains(got.Error, test.want) {
					t.Errorf("%s gave %+v", request.Type, got)
				}
			}
		})
	}
}
