#!/bin/bash
# Installs the Debian or Ubuntu packages that are missing: install-packages.sh GROUP...
set -euo pipefail

declare -A groups=(
  [build]="g++ binutils libslurm-dev libhwloc-dev libcgroup-dev libfmt-dev libexpected-dev
    libcli11-dev nlohmann-json3-dev lowdown"
  [cluster]="slurmd slurmctld slurm-client slurm-wlm-basic-plugins libpmix-dev munge iproute2
    e2fsprogs mount procps openmpi-bin libopenmpi-dev mpich libmpich-dev python3-mpi4py"
  [test]="bats bats-assert bats-support libgtest-dev libgmock-dev librapidcheck-dev bubblewrap jq
    prometheus bindfs bsdutils perl"
  [bench]="python3 time hwloc-nox"
  [lint]="g++-11 clang-format clang-tidy shellcheck flake8"
  [fuzz]="clang libclang-rt-dev"
  [deb]="debhelper dpkg-dev"
  [rpm]="rpm"
  [kernel]="linux-image-cloud-amd64 kmod"
  [aarch64]="g++-aarch64-linux-gnu qemu-user libstdc++6:arm64 libhwloc-dev:arm64 libcgroup-dev:arm64
    libgtest-dev:arm64 libgmock-dev:arm64 librapidcheck-dev:arm64"
  [matrix]="git debootstrap qemu-system-x86 rpm"
  [lintian]="lintian"
)

missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    # The headers may come from SchedMD's packages, or from a Slurm under another prefix.
    [[ $package != libslurm-dev || ! -e ${SLURM_PREFIX:-/usr}/include/slurm/spank.h ]] || continue
    status=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) || :
    [[ $status == installed ]] || missing+=("$package")
  done
done
((${#missing[@]} > 0)) || exit 0
if ! command -v apt-get >/dev/null; then
  echo "this needs Debian or Ubuntu; elsewhere, install the likes of: ${missing[*]}" >&2
  exit 1
fi
((EUID == 0)) || exec sudo "$0" "$@"

echo "Installing ${missing[*]}"
# The tests start their own daemons, so the packages must not start any on this machine.
policy=/usr/sbin/policy-rc.d
if [[ ! -e $policy ]]; then
  trap 'rm -f $policy' EXIT
  printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin $policy
fi
apt-get update -qq || echo "some package lists are stale; going on with the others" >&2
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null
