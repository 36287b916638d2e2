package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/document"
)

// neverCompiles keeps clang busy until it is stopped, in little memory.
var neverCompiles = document.Document{Language: document.CUDA, Source: `
#define TEN(x) x x x x x x x x x x
constexpr int spin(int n) { int sum = 0; for (int i = 0; i < 100000; i++) sum ^= i + n; return sum; }
TEN(TEN(TEN(TEN(static_assert(spin(__COUNTER__) != -1);))))`}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that ", what)
		}
	}
}

// process gives a name and a parent. A zombie has ended, and has neither.
func process(folder string) (name, parent string) {
	stat, _ := os.ReadFile(folder + "/stat")
	if fields := strings.Fields(string(stat)); len(fields) > 3 && fields[2] != "Z" {
		return fields[1], fields[3]
	}
	return "", ""
}

// compilers gives the folders in /proc of the server's children whose names have a prefix.
func (s server) compilers(prefix string) (folders []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range all {
		if name, parent := process(folder); parent == fmt.Sprint(s.Process.Pid) && strings.HasPrefix(name, "("+prefix) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func haveEnded(folders []string) bool {
	for _, folder := range folders {
		if name, _ := process(folder); name != "" {
			return false
		}
	}
	return true
}

// keepBusy leaves compilers that wait for input and some at work, and gives all those and the answer to come.
func (s server) keepBusy() (compilers []string, answer <-chan string) {
	for i := range 2 {
		fetch(s.url+"/api/v1/compile", document.Document{Language: document.LLVM, Source: fmt.Sprintf("define i32 @f() { ret i32 %d }", i)})
	}
	answered := make(chan string, 1)
	go func() {
		_, text := fetch(s.url+"/api/v1/compile", neverCompiles)
		answered <- text
	}()
	eventually(s.t, "llc waited and clang worked", func() bool { return len(s.compilers("llc")) > 0 && len(s.compilers("clang")) > 0 })
	return s.compilers(""), answered
}

func TestShutdownDrainsFinishesAndLeavesNoCompiler(t *testing.T) {
	s := serve(t, t.TempDir(), "--drain", "3s", "--limit-time", "5s")
	conn := s.dial()
	compilers, answer := s.keepBusy()
	s.must(s.Process.Signal(syscall.SIGTERM))
	eventually(t, "/readyz failed", func() bool { code, _ := fetch(s.url+"/readyz", nil); return code == 503 })
	s.assertAnswers("/healthz", nil, 200, "ok")
	s.ask(conn, wire.Request{Type: "start", Document: &counter})
	if err := s.Wait(); err != nil || !haveEnded(compilers) {
		t.Errorf("it ended with %v, and had the children %v\n%s", err, compilers, s.log())
	}
	if got := <-answer; !strings.Contains(got, `"status":"limit"`) {
		t.Errorf("the compile in progress got %.300s", got)
	}
}

func TestAKilledServerLeavesNoCompiler(t *testing.T) {
	s := serve(t, t.TempDir(), "--limit-time", "2m")
	compilers, _ := s.keepBusy()
	s.must(s.Process.Kill())
	eventually(t, "the compilers ended", func() bool { return haveEnded(compilers) })
}
