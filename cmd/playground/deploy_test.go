package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// A variable that no flag reads is ignored in silence.
func TestDeploymentsSetOnlyVariablesThatExist(t *testing.T) {
	help, err := program(t, t.TempDir(), "serve", "--help").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"Dockerfile", "deploy/compose.yaml", "deploy/kubernetes.yaml", "docs/hosting.md"} {
		text, err := os.ReadFile("../../" + file)
		variables := regexp.MustCompile(`PLAYGROUND_\w+`).FindAllString(string(text), -1)
		if len(variables) == 0 {
			t.Errorf("%s sets nothing: %v", file, err)
		}
		for _, variable := range variables {
			if !strings.Contains(string(help), "$"+variable+")") {
				t.Errorf("%s: no flag reads %s", file, variable)
			}
		}
	}
}
