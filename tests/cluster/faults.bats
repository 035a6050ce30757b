#!/usr/bin/env bats
# When the plugin cannot do its work, the job runs and the log says why.
load helpers

assert_runs_unaided() {
  run batch "-w n2 ${2:-}" 'echo ran; srun echo ran too'
  assert_success
  assert_line ran
  assert_line 'ran too'
  assert_regex "$(node_log n2)" "shmcheck: .*$1"
}

forget_state() {
  afterwards restart_slurmd n2
  afterwards on_node n2 'rm -rf /run/shmcheck /dev/shm/shmcheck.* /tmp/shmcheck.*; mount -o remount,size=64M /dev/shm'
}

@test "mounting is not permitted" {
  echo 'setpriv --bounding-set=-sys_admin' >"$CLUSTER/etc/slurmd.env"
  afterwards restart_slurmd n2
  afterwards rm "$CLUSTER/etc/slurmd.env"
  restart_slurmd n2
  assert_runs_unaided 'cannot remount /dev/shm.*not permitted.*grow=no'
  assert_runs_unaided 'cannot mount a tmpfs' --shmcheck=private
}

@test "/run is full" {
  on_node n2 'cat /dev/zero >/run/filler 2>/dev/null; :'
  afterwards on_node n2 'rm /run/filler'
  assert_runs_unaided 'No space left on device; check that /run'
}

@test "/run/shmcheck is read-only" {
  cover n2 /run/shmcheck '--bind -o ro /run/shmcheck'
  assert_runs_unaided 'Read-only file system; check that /run'
}

@test "a corrupt node record is rebuilt, and the size still comes back" {
  job=$(hold '-w n2')
  on_node n2 'head -c 300 /dev/urandom >/run/shmcheck/node'
  mpi_job '-w n2 -n2' 'window 100'
  assert_regex "$(node_log n2)" 'node is corrupt; rebuilding'
  wait_for_others() { [[ $(as_root 'squeue -h -o %A') == "$job" ]]; }
  eventually 30 wait_for_others
  on_node n2 'head -c 300 /dev/urandom >/run/shmcheck/node'
  release "$job"
  assert_unchanged
}

@test "a corrupt job record leaves its steps unaided, and is cleaned up" {
  job=$(hold '-w n2 --shmcheck=10M,store=disk')
  on_node n2 "truncate -s 40 /run/shmcheck/job.$job"
  as_user "srun --jobid=$job --overlap true"
  assert_regex "$(node_log n2)" "job.$job is corrupt"
  release "$job"
  assert_unchanged
}

@test "state of a newer version is left as it is" {
  forget_state
  on_node n2 'echo "shmcheck-state 99" >/run/shmcheck/node'
  assert_runs_unaided 'version 99, newer than'
  assert_equal "$(on_node n2 'cat /run/shmcheck/node')" 'shmcheck-state 99'
}

@test "the lock is stuck" {
  on_node n2 'flock /run/shmcheck/lock sh -c "touch /run/locked; until [ -e /run/unlock ]; do sleep 0.1; done; rm /run/locked /run/unlock"' &
  eventually 10 on_node n2 'test -e /run/locked'
  job=$(hold '-w n2')
  on_node n2 'touch /run/unlock'
  assert_regex "$(node_log n2)" 'lock stayed locked for 3 s'
}

@test "/dev/shm is not a tmpfs" {
  cover n2 /dev/shm '--bind /tmp'
  assert_runs_unaided 'not a writable tmpfs' --shmcheck=10M
}

@test "without libcgroup, Slurm's grant stands in for the limit" {
  library=$(on_node n2 'ldconfig -p' | grep -om1 '/.*libcgroup.so.[0-9]*$')
  echo AllowedRAMSpace=90 >>"$CLUSTER/etc/cgroup.conf"
  afterwards sed -i /AllowedRAMSpace/d "$CLUSTER/etc/cgroup.conf"
  cover n2 "$library" '--bind /dev/null'
  mpi_job '-w n2 -n2' 'window 100'
  assert_regex "$(node_log n2)" "grant stands in for the cgroup's limit.*install libcgroup"
}

@test "a Slurm that lacks an undeclared symbol runs jobs, and the log names it" {
  for symbol in slurm_conf slurm_xfree slurm_get_tmp_fs slurm_option_isset slurm_option_get slurm_option_set; do
    perl -0777 -pe "s/$symbol\\0/${symbol%?}X\\0/" "$BUILD/shmcheck.so" >"$CLUSTER/bin/$symbol.so"
    PLUGIN=/mnt/bin/$symbol.so site
    run -0 batch '-w n2 -n2 --shmcheck=200M,verbose' "$MPIRUN window 100"
    run -0 as_user 'srun -w n2 --shmcheck=1M,verbose true'
    assert_regex "$output $(node_log n2)" "this Slurm lacks ${symbol%?}X"
  done
}

@test "faults are counted" {
  faults() { on_node n2 'shmcheck node --json | jq .faults'; }
  before=$(faults)
  as_user 'SLURM_SPANK_SHMCHECK=bogus srun -w n2 true'
  assert_equal "$(faults)" $((before + 1))
}
