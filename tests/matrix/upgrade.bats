#!/usr/bin/env bats
# This version, installed over the running jobs of $OLD_PLUGIN.
load ../cluster/helpers
load ../cluster/upgrade

@test "jobs in memory, on disk and in a private store run on, and leave nothing" {
  cp "$OLD_PLUGIN" "$CLUSTER/bin/old.so"
  plugstack 'optional /mnt/bin/old.so'
  stop_slurmd n2
  on_node n2 'rm -r /run/shmcheck'
  start_slurmd n2
  start_one_job_in_each_store
  assert_they_run_on_and_leave_nothing
}
