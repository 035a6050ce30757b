#!/usr/bin/env bats
# A node that accepts a job does not depend on slurmctld.
load helpers

rpc_counts() { as_root sdiag | grep -oE '^\s+REQUEST_(JOB_INFO_SINGLE|NODE_INFO|PARTITION_INFO|JOB_WILL_RUN)\b.*count:[0-9]+' || :; }

@test "an unchecked job, and a checked one that fits in memory, ask the controller nothing" {
  count_calls() {
    as_root 'sdiag --reset >/dev/null'
    job=$(submit "-N2 $1" 'srun true; echo done')
    eventually 30 job_has_printed "$job" 'done'
    sleep 1 # for the epilog; asking Slurm about it would count
    rpc_counts
  }
  no_plugin
  expected=$(count_calls '')
  site
  assert_equal "$(count_calls '')" "$expected"
  assert_equal "$(count_calls --shmcheck=100M)" "$expected"
}

@test "with slurmctld down, a job that fits starts" {
  # Holds the launch, before shmcheck's hooks, until the controller has gone.
  plugstack 'optional /mnt/bin/gate.so' "optional $PLUGIN"
  for flags in '' --shmcheck=100M '--mem=100 --shmcheck=200M'; do
    rm -f "$CLUSTER"/home/gate-{reached,open}
    job=$(submit "-w n2,n3 $flags" 'echo started')
    eventually 30 test -e "$CLUSTER/home/gate-reached"
    stop_controller
    touch "$CLUSTER/home/gate-open"
    eventually 8 job_has_printed "$job" started || started=no # a blocked call would take 20 s
    start_controller
    [[ -z ${started:-} ]]
    wait_idle 90
  done
}
