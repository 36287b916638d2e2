// Package examples embeds the examples. Each is a folder with a source file and an example.json; see README.md.
package examples

import "embed"

// FS holds one folder for each example.
//
//go:embed */*
var FS embed.FS
