package sandbox

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAProcessInAFolderSeesNothingElse(t *testing.T) {
	policy, outside := testPolicy(), t.TempDir()
	policy.Folder, policy.FileSize = t.TempDir(), 100
	if err := os.WriteFile(filepath.Join(outside, "file"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	pool := NewPool(policy, 0)
	defer pool.Close()
	script := "test -e /usr/bin && echo readable; test -e " + outside + "/file || echo hidden; exec tee made"
	output, err := pool.RunOnce(t.Context(), Command{Path: "/usr/bin/bash", Args: bash.Args}, script)
	if err != nil || output.Stdout != "readable\nhidden\n" {
		t.Errorf("got %+v, %v", output, err)
	}
	if _, err := os.Stat(filepath.Join(policy.Folder, "made")); err != nil {
		t.Error(err)
	}
}
