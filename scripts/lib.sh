# shellcheck shell=bash
# What the scripts share: installing packages and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# need PURPOSE...: installs those packages of packages.txt that are missing.
need() {
  local purposes=" $* " purpose package wanted=() missing=() as_root=()

  while read -r purpose package; do
    if [[ -n $purpose && $purposes == *" $purpose "* ]]; then wanted+=("$package"); fi
  done <"$root/scripts/packages.txt"

  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Going on as if you had its packages: ${wanted[*]}" >&2
    return
  fi

  for package in "${wanted[@]}"; do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# configure FOLDER [MESON_OPTION...]: options count only the first time.
configure() {
  local folder=$1
  shift
  if [[ ! -e $folder/build.ninja ]]; then meson setup "$folder" "$root" "$@" >&2; fi
}
