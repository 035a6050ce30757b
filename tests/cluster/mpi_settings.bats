#!/usr/bin/env bats
# Settings that make MPI faster, and that a user's own value always beats.
load helpers

setup_file() { NODE_SHAPE="CPUs=$(nproc) RealMemory=64000" start_cluster; }

yields() { as_user "$1 srun -Q -w n1 $2 bash -c 'echo \${OMPI_MCA_mpi_yield_when_idle:-unset}'" | sort -u; }

@test "ranks yield only when they outnumber their CPUs" {
  assert_equal "$(yields '' "-O -n $(($(nproc) * 2))")" 1
  assert_equal "$(yields '' "-n $(nproc)")" unset
  assert_equal "$(yields OMPI_MCA_mpi_yield_when_idle=0 "-O -n $(($(nproc) * 2))")" 0
}

@test "a later step that is not oversubscribed does not yield" {
  # The second step starts from within the first, and so inherits its variables.
  run -0 batch "-w n1 -n $(nproc)" "srun -O -n $(($(nproc) * 2)) bash -c '((SLURM_PROCID > 0)) ||
    { echo outer \$OMPI_MCA_mpi_yield_when_idle; srun --overlap --mem=0 -n1 printenv SHMCHECK_STORE OMPI_MCA_mpi_yield_when_idle; :; }'"
  assert_equal "$(without_notes)" $'outer 1\nshm'
}

@test "verbose shows ranks against cores and threads, and overlapping bindings" {
  run as_user "srun -w n1 -O -n $(($(nproc) * 2)) --shmcheck=verbose true"
  assert_line --regexp "n1: $(($(nproc) * 2)) ranks on [0-9]+ cores? \($(nproc) threads?\); their bindings overlap"
}

@test "sync reaches Open MPI's own parameters" {
  query='ompi_info --param coll sync --level 9 --parsable | grep -E "(priority|barrier_before):value"'
  run batch '-w n1 --shmcheck=sync=250' "$query"
  assert_line --partial coll_sync_barrier_before:value:250
  assert_line --partial coll_sync_priority:value:100
  run batch '-w n1 --shmcheck=sync --export=ALL,OMPI_MCA_coll_sync_barrier_before=7' "$query"
  assert_line --partial coll_sync_barrier_before:value:7
}

@test "offload does not break a job, whether or not its MPI has it" {
  mpi_job '-w n1 -O -n2 --shmcheck=offload' 'collectives allreduce 300'
}

# bats test_tags=sync
@test "a job runs with sync" {
  mpi_job '-w n1 -O -n2 --shmcheck=sync' 'collectives reduce 300'
}
