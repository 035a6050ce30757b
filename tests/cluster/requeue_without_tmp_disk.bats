#!/usr/bin/env bats
# Where TmpDisk is 0, a job finds a small disk only by landing on it.
# shellcheck disable=SC2154 # moving.bash sets too_big and count_start
load helpers
load moving

setup_file() { TMP_DISK='unset' start_cluster; }

@test "a job that reaches a fitting node within max-requeues runs there" {
  job=$(submit "-x n[1-19] $too_big" "$count_start")
  await "$job"
  assert_started_once_on_fitting_nodes "$job"
}

@test "a 3-node job that does not fails clearly, and never starts" {
  site max-requeues=1
  job=$(submit "-N3 $too_big" "$count_start")
  run await "$job"
  assert_failure
  assert_output --regexp 'cannot hold 300 MiB.*max-requeues'
  assert_equal "$(job_field "$job" Restarts)" 1
  [[ ! -e $CLUSTER/home/starts.$job ]]
}
