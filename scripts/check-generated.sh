#!/bin/sh
# Fails if `go generate` changes a file. It compares with the tree as it was, so uncommitted work does no harm.
set -eu
cd "$(dirname "$0")/.."

checksums() {
	find . \( -name .git -o -name .tools -o -name node_modules -o -path ./data \) -prune -o -type f -exec cksum {} + | sort
}

before=$(checksums)
go generate ./...
changed=$({
	echo "$before"
	checksums
} | sort | uniq -u | cut -d ' ' -f 3- | sort -u)

if [ -n "$changed" ]; then
	printf 'These generated files were out of date. They are current now; commit them:\n%s\n' "$changed" >&2
	exit 1
fi
