#!/usr/bin/env bats
# With place=no, a batch job moves to nodes that fit before its script starts.
# shellcheck disable=SC2154 # moving.bash sets too_big and count_start
load helpers
load moving

# The first node of an allocation runs the script, and a1 sorts before the small ones.
NODES+=' a1:64:1024'

setup() { site place=no; }

@test "a 3-node job starts once, after one requeue, and says why it moved" {
  job=$(submit "-N3 -x a1 --ntasks-per-node=2 $too_big" "$count_start; mpi-start window 100")
  run await "$job"
  assert_success
  assert_output --partial "job $job was requeued and now avoids a1,n[1-20]"
  assert_started_once_on_fitting_nodes "$job"
  assert_equal "$(job_field "$job" Restarts)" 1
}

@test "a batch host that fits judges the job's other nodes" {
  job=$(submit "-N2 -w a1 $too_big" "$count_start")
  await "$job"
  assert_regex "$(node_log a1)" 'node n1 cannot hold'
  assert_regex "$(cat "$CLUSTER/home/starts.$job")" '^a1,n2[1-4]$'
  assert_equal "$(job_field "$job" Restarts)" 1
}

@test "each task of an array moves by itself" {
  array=$(submit "--array=1-3 -x a1 $too_big" "$count_start")
  eventually 60 job_has_ended "$array"
  for task in 1 2 3; do
    assert_started_once_on_fitting_nodes "$(job_field "${array}_$task" JobId)"
    assert_equal "$(job_field "${array}_$task" JobState) $(job_field "${array}_$task" Restarts)" "COMPLETED 1"
  done
}

@test "a heterogeneous job moves as a whole" {
  job=$(submit "-N1 -x a1 $too_big : -N2 -x a1 --mem=200" "$count_start; srun --het-group=0,1 bash -c 'echo \$SLURMD_NODENAME \$SHMCHECK_STORE'")
  # Only the backfill scheduler starts such a job, and it sleeps until some job changes.
  nudge() { as_root "scontrol update job=$job comment=$RANDOM; sleep 0.5" && job_has_ended "$job"; }
  eventually 90 nudge
  run await "$job"
  assert_success
  assert_started_once_on_fitting_nodes "$job"
  assert_equal "$(grep -cE '^n2[1-4] disk' <<<"$output")" 3
}
