// Package page renders the HTML shell in which the script runs.
package page

import (
	"cmp"
	"io/fs"

	"ptxplay/static"
)

//go:generate go tool templ generate -f index.templ

// Data is what differs between two renderings of the page.
type Data struct {
	// Nonce is this response's style-src nonce, which the editor puts on the style sheet that it creates.
	// The page also needs 'self' for script-src, style-src, font-src, img-src and connect-src.
	Nonce string
	// Base is the path that every route stands under, with a final slash. Empty means "/".
	Base string
}

// The fingerprinted names of the assets that the shell names.
var (
	scriptFile = assetNamed("app-*.js")
	styleFile  = assetNamed("app-*.css")
	iconFile   = assetNamed("icon-*.svg")
)

func (d Data) base() string {
	return cmp.Or(d.Base, "/")
}

func (d Data) assetURL(file string) string {
	return d.base() + "static/" + file
}

func assetNamed(pattern string) string {
	names, err := fs.Glob(static.FS, pattern)
	if err != nil || len(names) != 1 {
		panic("the bundle must hold exactly one " + pattern + ": run `go generate ./static`")
	}
	return names[0]
}
