#!/usr/bin/env bats
# Every line reaches the user once, from any node, however the job and its ranks are started.
load helpers

setup_file() { NODES='n1:512:4096 n2:64:128 n3:64:128 n4:64:128 n5:64:128 n6:64:128' start_cluster; }

setup() {
  site place=no
  truncate -s 0 "$CLUSTER"/log/n?.log
  forget_mpi_files
}

# each_way FLAGS PROGRAM PATTERN...: the job runs on n1 and n2, and each pattern must match once.
each_way() {
  local way launcher pattern program=$2 flags="-w n1,n2 --ntasks-per-node=2 $1"
  for way in ${WAYS:-srun salloc+srun salloc+mpirun sbatch+srun sbatch+mpirun}; do
    case $way in
      *mpirun) launcher=$MPIRUN ;;
      *mpiexec) launcher=mpiexec.mpich ;;
      *) launcher=mpi-start ;;
    esac
    case $way in
      srun) run mpi_job "$flags" "$program" ;;
      salloc*) run as_user "salloc $flags $launcher $program" ;;
      sbatch*) run batch "$flags" "$launcher $program" ;;
    esac
    for pattern in "${@:3}"; do
      [[ $(grep -acE "$pattern" <<<"$output") == 1 ]] || fail "$way: not once: $pattern"$'\n'"$output"
    done
    wait_idle
  done
}

# on_n2 ARGUMENTS OTHERS_ARGUMENTS [PROGRAM]
on_n2() { echo "bash -c 'if [[ \$(hostname) == n2 ]]; then exec ${3:-window} $1; else exec ${3:-window} $2; fi'"; }

@test "the plan and the peak" {
  each_way --shmcheck=verbose 'window -s 1 50' 'n2: 2 ranks, 3200 MiB' 'n1: peak 1[01][0-9]' 'n2: peak 1[01][0-9]'
}

@test "a kill at the memory limit" {
  each_way --mem=200 "$(on_n2 100 1)" "n2: a task was killed at the job's memory limit"
}

@test "a rejection" {
  site place=no grow=no
  each_way --shmcheck=300M 'window 1' 'node n2 cannot hold 300 MiB'
}

@test "SIGBUS" {
  site grow=no
  WAYS='srun salloc+srun salloc+mpirun sbatch+srun' each_way '' "$(on_n2 '-f -n 4 12' '-n 4 1')" 'n2: a task died of SIGBUS'
}

# Its ranks are no MPI's, since this MPICH can hang as it finalizes over several nodes.
@test "MPICH's mpiexec" {
  WAYS='salloc+mpiexec sbatch+mpiexec'
  each_way --shmcheck=verbose 'segment memfd 50 1' 'n1: peak 1[01][0-9]' 'n2: peak 1[01][0-9]'
  each_way --mem=200 "$(on_n2 'memfd 150 1' 'memfd 1 1' segment)" "n2: a task was killed at the job's memory limit"
}

@test "only the first four nodes send routine lines, and the rest log them" {
  as_root 'sdiag --reset'
  run -0 batch '-N6 --ntasks-per-node=1 --shmcheck=verbose' "$MPIRUN true"
  assert_equal "$(grep -oP 'n[0-9](?=: peak)' <<<"$output" | sort | xargs)" 'n1 n2 n3 n4'
  assert_regex "$(node_log n6)" 'shmcheck: n6: peak '
  (($(rpc_count JOB_NOTIFY) <= 9))
}
