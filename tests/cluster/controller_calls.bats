#!/usr/bin/env bats
# A node that accepts a job does not depend on slurmctld.
load helpers

# count_calls FLAGS: for a whole job, from its submission to its epilog.
count_calls() {
  as_root 'sdiag --reset >/dev/null'
  job=$(submit "-N2 $1" 'srun true; echo done')
  eventually 30 job_has_printed "$job" 'done'
  sleep 1 # for the epilog; asking Slurm about it would count
  rpc_count JOB_INFO_SINGLE JOB_USER_INFO NODE_INFO PARTITION_INFO JOB_WILL_RUN UPDATE_JOB JOB_NOTIFY
}

@test "an unchecked job, and a checked one that fits its memory, ask the controller nothing" {
  no_plugin
  expected=$(count_calls '')
  site
  for flags in '' --shmcheck --shmcheck=100M '--mem=500 --shmcheck=per-rank=100M' '--mem-per-cpu=200 --shmcheck=100M'; do
    assert_equal "$(count_calls "$flags")" "$expected"
  done
  (($(count_calls '--mem=100 --shmcheck=200M') > expected))
}

@test "a client whose controller is slow submits the job as it is" {
  as_root 'kill -STOP $(cat /run/slurmctld.pid)'
  as_user 'sbatch --hold --mem=200 --shmcheck=300M --wrap true' &
  sleep 3
  as_root 'kill -CONT $(cat /run/slurmctld.pid)'
  wait $!
  job=$(as_root 'squeue -h -o %A')
  assert_equal "$(job_field "$job" ExcNodeList)" '(null)'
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
