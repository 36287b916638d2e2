#!/bin/sh
# Installs golangci-lint VERSION as DIR/bin/golangci-lint. Building it takes minutes, so conda-forge's build comes first.
set -eu
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
version=$1 folder=$2

mkdir -p "$folder/bin"
rm -rf "$folder/linter" "$folder/bin/golangci-lint"
if has micromamba && micromamba create -y -q -p "$folder/linter" -c conda-forge "golangci-lint=$version"; then
	ln -s ../linter/bin/golangci-lint "$folder/bin/golangci-lint"
else
	GOBIN="$folder/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi
