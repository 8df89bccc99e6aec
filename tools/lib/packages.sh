# shellcheck shell=bash
# Installs what the project's scripts need. Source this file; all its output goes to standard error.

# shellcheck disable=SC2034 # for the scripts that source this
ral_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_debian PACKAGE...: installs those that are missing.
install_debian() {
  if [ ! -r /var/lib/dpkg/status ]; then
    echo "There is no Debian package database here; assuming the equivalents of: $*" >&2
    return
  fi
  local installed package missing=()
  # A package may stand in for others, as Node's own stands in for npm.
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/^installed//p' | tr ',\n' '  ')
  for package; do
    [[ $installed == *" $package "* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2 </dev/null
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# install_listed FILE...: installs the Debian packages that these packages.txt files list.
install_listed() {
  local packages
  mapfile -t packages < <(awk '{ sub(/#.*/, "") } NF { print $1 }' "$@" | sort -u)
  install_debian "${packages[@]}"
}

tools_folder() {
  echo "${RAL_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/ralc/tools}"
}

# conda_prefix NAME [MICROMAMBA OPTION]... SPEC...: prints the folder that holds these conda-forge
# packages, installing them first if it does not exist.
conda_prefix() {
  local prefix
  prefix=$(tools_folder)/$1
  shift
  if [ ! -e "$prefix/.complete" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "micromamba is needed to install '$*' from conda-forge" >&2
      return 1
    fi
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# Prints the folder of clang-tidy. This version skips the system's headers, so it is three times as
# fast as Debian's.
tidy_folder() {
  local prefix
  prefix=$(conda_prefix clang-tidy-22 'clang-tools=22.1' clang-22) && echo "$prefix/bin"
}

# npm_prefix NAME SPEC...: the same, for programs from npm.
npm_prefix() {
  local prefix
  prefix=$(tools_folder)/$1
  shift
  if [ ! -e "$prefix/.complete" ]; then
    rm -rf "$prefix"
    npm install --global --prefix "$prefix" --no-fund --no-audit "$@" >&2 || return
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}
