#!/bin/sh
# Runs every fuzz target for a time such as 10m. Go saves an input that fails in the package's testdata, where it is a test.
set -eu
cd "$(dirname "$0")/.."

git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=: read -r file declaration; do
	go test "./$(dirname "$file")" -run '^$' -fuzz "^${declaration#func }\$" -fuzztime "$1" </dev/null
done
