# shellcheck shell=bash
# What the matrix runs on: Debian roots and conda-forge programs, kept between runs.

CACHE=${MATRIX_CACHE:-/var/cache/shmcheck-matrix}
SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# conda_env NAME PACKAGE...: prints the environment's directory.
conda_env() {
  local prefix=$CACHE/conda/$1
  if [[ ! -e $prefix/complete ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "micromamba is missing; install it, as the matrix takes $1 from conda-forge" >&2
      return 1
    fi
    rm -rf "$prefix"
    micromamba create -q -y -r "$CACHE/conda/.root" -p "$prefix" -c conda-forge "${@:2}" >&2 || return
    touch "$prefix/complete"
  fi
  echo "$prefix"
}

apt_mirror() {
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1
}

# bare_root SUITE: prints the directory of a Debian root that holds only make and git.
bare_root() {
  local root=$CACHE/bare/$1
  if [[ ! -e $root/complete ]]; then
    rm -rf --one-file-system "$root"
    mkdir -p "$root"
    unshare --mount debootstrap --variant=minbase --include=make,git "$1" "$root" \
      "$(apt_mirror)" sid >"$root.log" || return
    apt-config dump Acquire | grep -Ei '::(Check-Valid-Until|Check-Date|proxy) ' \
      >"$root/etc/apt/apt.conf.d/99host" || :
    touch "$root/complete"
  fi
  echo "$root"
}

# in_root ROOT SCRIPT: runs a shell script with ROOT as /. The tests' namespaces need a real root
# mount, which chroot does not give.
in_root() {
  unshare --mount --pid --fork --kill-child "$SOURCE/tests/matrix/pivot.sh" "$1" "$2"
}

# copy_source ROOT: puts the checkout's files, as they are now, in ROOT's /src.
copy_source() {
  mkdir -p "$1/src"
  find "$1/src" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
  git -C "$SOURCE" ls-files -z --cached --others --exclude-standard |
    tar -C "$SOURCE" --null --ignore-failed-read -T - -c | tar -C "$1/src" -x
}

# clone_source ROOT: puts a clone of the last commit in ROOT's /src.
clone_source() { git clone -q "file://$SOURCE" "$1/src"; }

# fresh_root SUITE [NAME]: prints the directory of a new copy of the bare root.
fresh_root() {
  local root=$CACHE/fresh/${2:-$1} bare
  bare=$(bare_root "$1") || return
  rm -rf --one-file-system "$root"
  mkdir -p "$CACHE/fresh"
  cp -a "$bare" "$root"
  echo "$root"
}

# test_root SUITE: prints the directory of a root with the source and all that the tests need.
test_root() {
  local root=$CACHE/test/$1 bare
  if [[ ! -d $root ]]; then
    bare=$(bare_root "$1") || return
    mkdir -p "$CACHE/test"
    cp -a "$bare" "$root"
  fi
  copy_source "$root"
  in_root "$root" '/src/tests/install-packages.sh build cluster test' >&2 || return
  echo "$root"
}
