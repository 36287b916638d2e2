#!/bin/sh
# Installs NVIDIA's CUDA toolkit from conda-forge, without root, unless one is there. All else works without it, so a
# failure is only reported. With --for-tests it must be the very release that the tests take as their judge.
set -eu
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

release=13.2
prefix="$(data_folder)/cuda-$release"
accepted='1[2-9]\.[0-9]*' loss="nvcc and whole programs will not be available"
if [ "${1:-}" = --for-tests ]; then
	accepted=$release loss="the tests that need NVIDIA's CUDA toolkit $release will be skipped"
fi

# The places of compile/internal/nvcc/toolkit.go.
installed() {
	for nvcc in "$prefix/bin/nvcc" "${CUDA_HOME:-}/bin/nvcc" "${CUDA_PATH:-}/bin/nvcc" nvcc /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc; do
		if "$nvcc" --version 2>/dev/null | grep -q "release $accepted,"; then return 0; fi
	done
	return 1
}

give_up() {
	if [ "${CI:-}" = true ] && [ "$accepted" = "$release" ]; then
		say "$1, and in CI the tests need NVIDIA's CUDA toolkit $release"
		exit 1
	fi
	say "$1, so $loss"
	exit 0
}

install_toolkit() {
	case "$(uname -sm)" in
	"Linux x86_64") platform=linux-64 ;;
	"Linux aarch64") platform=linux-aarch64 ;;
	*) give_up "nvcc does not run on $(uname -sm)" ;;
	esac
	has micromamba || has mamba || has conda || give_up "there is no micromamba, mamba or conda (install one, then run make cuda)"
	say "the CUDA toolkit (460 MB) is NVIDIA's, under its CUDA Toolkit End User License Agreement; PTXPLAY_SKIP_CUDA=1 leaves it out"
	# Half a toolkit would pass for a whole one next time.
	trap 'rm -rf "$prefix"' EXIT
	trap 'exit 130' INT TERM HUP
	conda_install "NVIDIA's CUDA toolkit $release" "$prefix" "cuda-version=$release" cuda-nvcc-tools "cuda-nvcc-dev_$platform" \
		cuda-cudart-dev cuda-cccl cuda-nvvm-impl cuda-nvdisasm cuda-profiler-api || give_up "the install failed"
	installed || give_up "the installed nvcc does not run"
	trap - EXIT
}

if [ -n "${PTXPLAY_SKIP_CUDA:-}" ]; then
	if installed && has g++; then exit 0; fi
	give_up "PTXPLAY_SKIP_CUDA is set"
fi
installed || install_toolkit
# nvcc leaves host code, and all preprocessing, to the host's compiler.
has g++ || { can_use_apt && apt_install g++; } || give_up "there is no g++ for nvcc"
