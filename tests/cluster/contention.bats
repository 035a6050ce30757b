#!/usr/bin/env bats
# An array that contends for one disk.
load helpers

setup_file() { NODES='n1:64:512' start_cluster; }

@test "200 tasks complete, and the disk is never over-reserved" {
  array=$(submit '-a 1-200 -o /dev/null --mem=100 --shmcheck=38M,store=disk' 'head -c 38M /dev/zero >$SHMCHECK_DIR/window && sleep 0.5')
  eventually 400 job_has_ended "$array"
  assert_equal "$(as_root "squeue -h -r -t all -j $array -o %T | sort | uniq -c | xargs")" '200 COMPLETED'
  # Each admission adds 49 MiB to what the log says that others had reserved.
  most=$(node_log n1 | grep -oP 'reserved-disk=\K[0-9]+(?=M verdict=disk)' | sort -n | tail -n 1)
  requeues=$(node_log n1 | grep -c verdict=busy)
  echo "# at most $((most + 49)) of 512 MiB reserved; $requeues requeues" >&3
  ((most + 49 <= 512 && requeues > 0 && requeues < 600))
}
