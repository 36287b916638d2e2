# Shared by the set-up scripts, which source it.

say() { printf 'setup: %s\n' "$*" >&2; }

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# True when there is apt and a way to be root, which may ask for a password at a terminal.
can_use_apt() {
	has apt-get || return 1
	[ "$(id -u)" = 0 ] || { has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; }
}

apt_install() {
	say "installing with apt, as root: $*"
	# One unreachable source fails the update though the others answered, so the install decides.
	as_root apt-get update -qq || true
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

brew_install() {
	say "installing with Homebrew: $*"
	brew install "$@"
}

data_folder() { echo "${XDG_DATA_HOME:-${HOME:-}/.local/share}/ptxplay"; }

# conda_install WHAT PREFIX PACKAGE... shows the tool's own progress, since these downloads take minutes.
conda_install() {
	what=$1 into=$2
	shift 2
	for conda in micromamba mamba conda; do
		has "$conda" || continue
		say "installing $what from conda-forge with $conda, into $into"
		if "$conda" create --yes --prefix "$into" --override-channels --channel conda-forge "$@"; then return 0; fi
	done
	return 1
}
