#!/bin/bash
# The compatibility matrix: run.sh [BED...]. Each bed is a function below.
set -euo pipefail
# shellcheck source=tests/matrix/beds.bash
source "$(dirname "$0")/beds.bash"
unset MAKEFLAGS MAKELEVEL # each bed builds as if by hand

# Slurm 22.05, Open MPI 4.1 and MPICH, as a newcomer would run it.
bed_bookworm() {
  local root
  root=$(fresh_root bookworm)
  clone_source "$root"
  in_root "$root" 'cd /src; make demo; make check'
}

# Slurm 24.11 and Open MPI 5.0, whose --preload-binary crashes by itself.
bed_trixie() {
  in_root "$(test_root trixie)" 'cd /src; TAGS=!preload make check; make check-cluster TESTS=tests/matrix/run_in_job.bats'
}

# Slurm 26.05, with both of its namespace plugins, and Debian's newest Open MPI. Debian builds this
# Slurm without PMIx, and its MPICH shares no windows between ranks. Open MPI 6.0.0rc2's coll/sync
# crashes by itself.
bed_forky() {
  in_root "$(test_root forky)" 'cd /src; TAGS=!pmix,!mpich,!sync make check
    NAMESPACE=linux SLURMD_PARAMETERS=contain_spank TAGS=!pmix,!mpich make check-cluster \
      TESTS="tests/cluster/namespace.bats tests/cluster/usage.bats"'
}

# Other MPIs and Apptainer, on this machine's Slurm.
bed_conda() {
  OPENMPI_3=$(conda_env openmpi-3.1.0 openmpi=3.1.0)
  OPENMPI_5=$(conda_env openmpi-5.0 openmpi=5.0 ucc ucx)
  OPENMPI_5_0_3=$(conda_env openmpi-5.0.3 openmpi=5.0.3)
  INTEL_MPI=$(conda_env intel-mpi impi_rt)
  APPTAINER=$(conda_env apptainer apptainer)
  export OPENMPI_3 OPENMPI_5 OPENMPI_5_0_3 INTEL_MPI APPTAINER
  "$SOURCE/tests/run.sh" "$SOURCE/tests/matrix/conda.bats"
}

# Emulation is slow, so the other two Slurms run only the tests that read a cgroup's limits.
bed_cgroup_v2() {
  local qemu=$SOURCE/tests/matrix/qemu.sh suite
  "$qemu" "$(test_root trixie)" booking private memory_cgroup
  for suite in forky bookworm; do "$qemu" "$(test_root $suite)" booking; done
}

bed_habits() { HABITS=all "$SOURCE/tests/run.sh" "$SOURCE/tests/cluster/habits.bats"; }

# The last release that wrote format 1 of the node's state starts jobs, and this one ends them.
bed_upgrade() {
  local old=$CACHE/format-1
  mkdir -p "$old"
  git -C "$SOURCE" archive 1c57c97 | tar -C "$old" -x
  make -C "$old"
  OLD_PLUGIN=$old/build/shmcheck.so "$SOURCE/tests/run.sh" "$SOURCE/tests/matrix/upgrade.bats"
}

# Each Slurm that SLURM_PREFIXES names. It must be built with --sysconfdir=/etc/slurm, and with PMIx.
bed_prefixes() {
  local prefix status=0
  for prefix in ${SLURM_PREFIXES:?name the directories that Slurm is installed under}; do
    "$prefix/sbin/slurmd" -V
    make -C "$SOURCE" check-cluster SLURM_PREFIX="$prefix" SLURM_CONF_DIR=/etc/slurm \
      BUILD="$CACHE/prefixes/$(basename "$prefix")" || status=1
  done
  return $status
}

# AddressSanitizer does not run under qemu-user.
bed_aarch64() {
  local root
  root=$(fresh_root bookworm aarch64)
  copy_source "$root"
  in_root "$root" 'cd /src; dpkg --add-architecture arm64; tests/install-packages.sh build aarch64
    make all build/unit-tests CXX=aarch64-linux-gnu-g++ CXXFLAGS=-O0 SANITIZE= WERROR=-Werror
    RC_PARAMS=seed=1 qemu-aarch64 build/unit-tests --gtest_brief=1'
}

bed_packages() { JOBS=1 "$SOURCE/tests/run.sh" "$SOURCE/tests/matrix/packages.bats"; }

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

run_beds() {
  local bed verdict
  for bed in "$@"; do
    # In the background, since a tested command would run without `set -e`.
    "bed_$bed" >"$results/$bed.log" 2>&1 &
    if wait $!; then verdict=passed; else verdict=failed; fi
    printf '=== %s\n%s\n=== %s %s\n' "$bed" "$(<"$results/$bed.log")" "$bed" $verdict
    echo "$bed" >>"$results/$verdict"
  done
}

touch "$results"/{passed,failed}
if (($# > 0)); then
  run_beds "$@"
else
  # Two at a time. Those that share a root are in one line.
  bare_root bookworm >/dev/null
  run_beds trixie forky cgroup_v2 &
  first_line=$!
  run_beds packages conda habits upgrade aarch64 bookworm ${SLURM_PREFIXES:+prefixes}
  wait $first_line
fi
echo "$(wc -l <"$results/passed") beds passed, $(wc -l <"$results/failed") failed: $(xargs <"$results/failed")"
[[ ! -s $results/failed ]]
