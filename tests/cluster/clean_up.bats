#!/usr/bin/env bats
# Clean-up always runs, never drains a node, and never takes what a live job has.
load helpers

on_disk='--mem=500 --shmcheck=10M,store=disk'
has_no_directory() { [[ -z $(on_node "$1" 'find /tmp -maxdepth 1 -name "shmcheck.*"') ]]; }

@test "a directory that outlasts PrologEpilogTimeout is removed, and the node is not drained" {
  SLURM_EXTRA=PrologEpilogTimeout=1 own_cluster
  LIMIT=120 batch "-w n3 $on_disk" 'cd $SHMCHECK_DIR
    perl -e "for (0..399999) { \$_ % 50000 ? link(\$_ - \$_ % 50000, \$_) : open(F, qq(>\$_)) or die }"'
  wait_idle
  eventually 60 has_no_directory n3
}

@test "after a reboot, slurmd's start removes a job's disk directory, whatever the controller says" {
  for controller in 'lists the job' 'is down' 'runs it elsewhere'; do
    job=$(hold "-x n1 $on_disk" 'touch $SHMCHECK_DIR/window')
    reboot_node n2
    on_node n2 'ls /tmp/shmcheck.*/window'
    [[ $controller != 'is down' ]] || stop_controller
    if [[ $controller == 'runs it elsewhere' ]]; then
      as_root "scontrol update node=n2 state=down reason=reboot; sleep 1; scontrol update job=$job excnodelist=n1,n2 starttime=now"
      eventually 30 on_node n3 'ls /tmp/shmcheck.*/window 2>/dev/null'
    fi
    on_node n2 'rm -f /run/paused'
    eventually 20 has_no_directory n2
    start_controller
    as_root "scancel $job; scontrol update node=n2 state=resume; :"
    wait_idle 60
  done
}

@test "a running job's directory outlives the loss of the node's state" {
  afterwards on_node n2 'mount -o remount,size=64M /dev/shm'
  hold "-w n2 $on_disk" 'touch $SHMCHECK_DIR/window'
  on_node n2 'rm -r /run/shmcheck'
  restart_slurmd n2
  on_node n2 'shmcheck clean; ls /tmp/shmcheck.*/window /dev/shm/shmcheck.*/window'
}

@test "with two slurmd on a host, one's epilog leaves the other's jobs alone" {
  TWIN=n2 own_cluster
  job=$(as_user "salloc --no-shell -w twin $on_disk 2>&1" | grep -oP 'Granted job allocation \K[0-9]+')
  as_user "srun --jobid=$job --shmcheck=10M,store=disk bash -c 'touch \$SHMCHECK_DIR/window'; sleep 0.3"
  on_node n2 'touch -d "2 minutes ago" /run/shmcheck/job.*'
  batch '-w n2' true
  on_node n2 'ls /tmp/shmcheck.*/window'
  release "$job"

  # One job on both has a record for each, and its directory stays until both have ended it.
  job=$(hold '-w n2,twin --mem=300 --shmcheck=10M' 'srun bash -c "touch \$SHMCHECK_DIR/\$SLURMD_NODENAME"')
  (($(shm_mib n2) > 630))
  as_root "scontrol update job=$job nodelist=$(job_field "$job" BatchHost)"
  one_record() { [[ $(on_node n2 'ls /run/shmcheck | grep -c ^job') == 1 ]]; }
  eventually 20 one_record
  on_node n2 'ls /dev/shm/shmcheck.*/{n2,twin}'
}

@test "a sweep does not release a job that has restarted since the controller's answer" {
  job=$(hold "-w n2 $on_disk" 'touch $SHMCHECK_DIR/run.${SLURM_RESTART_COUNT:-0}')
  no_plugin
  as_root "scontrol requeuehold $job"
  is_pending() { [[ $(as_root "squeue -h -j $job -o %t") == PD ]]; }
  eventually 30 is_pending
  site
  # It answers that no job is left, but only after this one has come back.
  on_node n2 'mkdir -p /run/slow; printf "#!/bin/sh\ntouch /run/slow/asked\ntimeout 50 sh -c \"until ls /tmp/shmcheck.*/run.1; do sleep 0.1; done\" >/dev/null 2>&1\n" |
    install /dev/stdin /run/slow/squeue'
  on_node n2 'PATH=/run/slow:$PATH shmcheck clean' &
  eventually 10 on_node n2 'test -e /run/slow/asked'
  sleep 2 # for the old run's credential to lie in the past
  as_root "scontrol update job=$job starttime=now; scontrol release $job"
  wait $!
  on_node n2 "ls /tmp/shmcheck.*/run.1 /run/shmcheck/job.$job"
  (($(shm_mib n2) > 500))
}
