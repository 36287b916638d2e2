#!/bin/sh
# Installs NVIDIA's nvcc and ptxas, which the tests take as their judges, from conda-forge and without root.
# The playground does not search that folder, so what it compiles stays the same.
set -eu
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

release=13.2
prefix="$(data_folder)/cuda-$release"

# The places of internal/base/cudatest.
installed() {
	for nvcc in "$prefix/bin/nvcc" "${CUDA_HOME:-}/bin/nvcc" "${CUDA_PATH:-}/bin/nvcc" nvcc /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc; do
		if "$nvcc" --version 2>/dev/null | grep -qF "release $release,"; then return 0; fi
	done
	return 1
}

# Outside CI the tests that need the toolkit are skipped, and the others still run.
give_up() {
	if [ "${CI:-}" = true ]; then
		say "$1, and in CI the tests need NVIDIA's CUDA toolkit $release"
		exit 1
	fi
	say "$1, so the tests that need NVIDIA's CUDA toolkit $release will be skipped"
	exit 0
}

install_toolkit() {
	[ -z "${PTXPLAY_SKIP_CUDA:-}" ] || give_up "PTXPLAY_SKIP_CUDA is set"
	case "$(uname -sm)" in
	"Linux x86_64") platform=linux-64 ;;
	"Linux aarch64") platform=linux-aarch64 ;;
	*) give_up "nvcc does not run on $(uname -sm)" ;;
	esac
	has micromamba || has mamba || has conda || give_up "there is no micromamba, mamba or conda"
	say "the toolkit (460 MB) comes under NVIDIA's CUDA Toolkit End User License Agreement; PTXPLAY_SKIP_CUDA=1 leaves it out"
	conda_install "NVIDIA's CUDA toolkit $release" "$prefix" "cuda-version=$release" cuda-nvcc-tools "cuda-nvcc-dev_$platform" \
		cuda-cudart-dev cuda-cccl cuda-nvvm-impl cuda-nvdisasm cuda-profiler-api || give_up "the install failed"
	installed || give_up "the installed nvcc does not run"
}

installed || install_toolkit
# nvcc preprocesses with the host's compiler.
has g++ || { can_use_apt && apt_install g++; } || give_up "there is no g++ for nvcc"
