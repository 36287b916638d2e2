// Package static holds the page's built script, styles and fonts. They are committed, so that building needs no Node.
package static

import (
	"embed"
	"io/fs"
)

//go:generate go run ./internal/bundle -source ../web/ui -out assets -notices ../NOTICES.md

//go:embed assets
var embedded embed.FS

// FS has the files at its root, and the page expects them under /static/.
// Every name holds a hash of the contents, so they may be cached for good.
var FS, _ = fs.Sub(embedded, "assets") // Sub fails only on a malformed name.
