#!/usr/bin/env bats
# etc/job_submit.lua steers jobs that need a disk, so that they need no requeue.
# shellcheck disable=SC2154 # moving.bash sets too_big and count_start
load helpers
load moving

setup_file() { SLURM_EXTRA='JobSubmitPlugins=lua' start_cluster; }

@test "a 3-node job goes straight to fitting nodes" {
  job=$(submit "-N3 $too_big" "$count_start")
  await "$job"
  assert_started_once_on_fitting_nodes "$job"
  assert_equal "$(job_field "$job" Restarts) $(job_field "$job" MinTmpDiskNode)" "0 316M"
}

@test "srun is steered too" {
  run as_user "srun -Q $too_big hostname"
  assert_line n21
}

@test "a job that fits in memory, and a user's own larger --tmp, are left alone" {
  job=$(submit '--mem=500 --shmcheck=300M' true)
  assert_equal "$(job_field "$job" MinTmpDiskNode)" 0
  job=$(submit "--tmp=900 $too_big" true)
  assert_equal "$(job_field "$job" MinTmpDiskNode)" 900M
}
