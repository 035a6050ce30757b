#!/usr/bin/env bats
# Ranks and memory by `estimate`, with the controller and without, against what Slurm grants.
load helpers

setup_file() { :; }
teardown_file() { :; }
setup() { export NODES=n1:64:128; }
teardown() { cluster_down; }

# assert_grants "RANKS MIB" DIRECTIVES [VARIABLES]
assert_grants() {
  printf '#!/bin/sh\n#SBATCH -N1\n%b\n%s\n' "$2" \
    'echo $SLURM_TASKS_PER_NODE $(scontrol -d show job $SLURM_JOB_ID | grep -oP " Mem=\K\d+")' >"$CLUSTER/home/job.sh"
  assert_equal "$(as_user "${3:-} sbatch -Q --wait -o out job.sh && cat out")" "$1"
  for flag in '' --offline; do
    run --separate-stderr as_user "${3:-} shmcheck estimate --json $flag job.sh | jq -r '[.ranks, .memory_bytes / 1048576, .booking_certain] | join(\" \")'"
    assert_output "$1 true"
  done
}

@test "directives and variables" {
  cluster_up
  assert_grants '6 5120' '#PBS -l nodes=1:ppn=6\n#PBS -l mem=5gb'
  assert_grants '10 16000' '#SBATCH --tasks=10'
  assert_grants '10 16000' '#SBATCH --ntasks-per-n=10'
  assert_grants "2 $(($(slurm_release) < 2411 ? 19200 : 3200))" '#SBATCH -n2 --mincpus=12'
  assert_grants '4 32000' '#SBATCH --exclusive -n4' SLURM_HINT=nomultithread
  assert_grants '4 7168' '#SBATCH -n4 --mem=1G' SBATCH_MEM_PER_NODE=7G
}

@test "CR_ONE_TASK_PER_CORE" {
  SLURM_EXTRA=SelectTypeParameters=CR_Core_Memory,CR_ONE_TASK_PER_CORE cluster_up
  assert_grants '4 12800' '#SBATCH -n4'
}

@test "CR_Socket_Memory" {
  SLURM_EXTRA=SelectTypeParameters=CR_Socket_Memory cluster_up
  assert_grants '4 64000' '#SBATCH -n4'
}

@test "MaxMemPerCPU" {
  SLURM_EXTRA=MaxMemPerCPU=2000 cluster_up
  assert_grants '1 6668' '#SBATCH -n1 --mem-per-cpu=5000'
}

@test "random jobs on random sites" {
  python3 -B "$ROOT/tests/differential/main.py" "${DIFFERENTIAL_JOBS:-120}" "${DIFFERENTIAL_SEED:-1}"
}
