package main

import (
	"slices"
	"testing"
)

func TestEachBundledPackageIsListedOnce(t *testing.T) {
	got, err := bundledFolders(`{"inputs": {
		"src/main.tsx": {},
		"node_modules/plain/dist/a.js": {},
		"node_modules/plain/hooks/b.js": {},
		"node_modules/@scope/name/index.js": {},
		"node_modules/plain/node_modules/nested/index.js": {}
	}}`)
	want := []string{"node_modules/@scope/name", "node_modules/plain", "node_modules/plain/node_modules/nested"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
