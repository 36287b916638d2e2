package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func serve(t *testing.T, folder string) (process *exec.Cmd, url string) {
	t.Helper()
	process = program(t, folder, "--addr", "127.0.0.1:0", "--rate-limit", "0")
	stdout, err := process.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	url, found := strings.CutPrefix(strings.TrimSpace(line), "PTX Playground is at ")
	if !found {
		t.Fatalf("it printed %q, %v", line, err)
	}
	return process, url
}

// field asks with a body, or without one, and gives one field of a 200 answer.
func field(method, url, body, name string) (string, error) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var fields map[string]string
	if err := json.NewDecoder(response.Body).Decode(&fields); err != nil || response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s %v: %w", response.Status, fields, err)
	}
	return fields[name], nil
}

func TestAcknowledgedLinksSurviveAKill(t *testing.T) {
	const savers, linksBeforeKill = 4, 40
	folder := t.TempDir()
	process, url := serve(t, folder)

	var lock sync.Mutex
	acknowledged := map[string]string{}
	var saving sync.WaitGroup
	for saver := range savers {
		saving.Go(func() {
			// The first failure, which the kill should cause, ends them all.
			defer process.Process.Kill() //nolint:errcheck // It may be dead already.
			for i := 0; ; i++ {
				source := fmt.Sprintf("// %d %d", saver, i)
				id, err := field(http.MethodPost, url+"/api/v1/snippets", fmt.Sprintf(`{"language": "ptx", "source": %q}`, source), "id")
				if err != nil {
					return
				}
				lock.Lock()
				acknowledged[id] = source
				enough := len(acknowledged) >= linksBeforeKill
				lock.Unlock()
				if enough {
					return
				}
			}
		})
	}
	saving.Wait()
	if err := process.Wait(); err == nil || len(acknowledged) < linksBeforeKill {
		t.Fatalf("the server ended with %v after %d links", err, len(acknowledged))
	}

	process, url = serve(t, folder)
	for id, want := range acknowledged {
		if got, err := field(http.MethodGet, url+"/api/v1/snippets/"+id, "", "source"); got != want {
			t.Errorf("%s holds %q, %v; want %q", id, got, err, want)
		}
	}
	if err := process.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := process.Wait(); err != nil {
		t.Errorf("SIGTERM should be a clean exit: %v", err)
	}
}
