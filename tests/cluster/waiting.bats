#!/usr/bin/env bats
# Busy is not unfit. n2's disk holds one job of 300 MiB, and only n3's holds any of 600 MiB: six.
load helpers

waits() { [[ $(job_field "$1" Reason) == Dependency ]]; }

assert_all_completed() {
  assert_equal "$(as_root "squeue -h -r -t all -j $1 -o %T | sort | uniq -c | xargs")" "$2 COMPLETED"
}

@test "array tasks wait for their siblings' disk" {
  site max-requeues=0
  array=$(submit '-a 0-7 -n2 --mem=200 --shmcheck=600M' 'sleep 2')
  eventually 90 job_has_ended "$array"
  assert_all_completed "$array" 8
  assert_equal "$(cat "$CLUSTER/home/slurm-${array}_"?.out | grep -c 'waited while other jobs held')" 2
}

@test "a job waits on its holder, with no further call, and starts when that ends" {
  holder=$(ACCOUNT=other hold '-w n2 --mem=200 --shmcheck=300M')
  job=$(submit '-w n2 --mem=200 --shmcheck=300M' 'echo ran')
  eventually 30 waits "$job"
  run -0 as_user "shmcheck job $job"
  assert_output --regexp "waits.*n2 is busy"
  sleep 12
  assert_equal "$(job_field "$job" Restarts) $(job_field "$job" JobState)" '1 PENDING'
  release "$holder"
  await "$job"
  assert_equal "$(job_field "$job" Restarts)" 1
}

@test "a job goes to an idle node in place of a busy one, and comes back if that is busy too" {
  site max-requeues=0
  holder=$(hold '-w n2 --mem=200 --shmcheck=300M')
  job=$(submit '--mem=200 --shmcheck=300M' true)
  await "$job"
  assert_equal "$(job_field "$job" NodeList) $(job_field "$job" Restarts)" 'n3 1'

  second=$(hold '-w n3 --mem=200 --shmcheck=3600M')
  job=$(submit '--mem=200 --shmcheck=400M' true)
  eventually 60 waits "$job"
  assert_equal "$(job_field "$job" ExcNodeList)" n1
  release "$holder" "$second"
  await "$job"
}

@test "another tool's AdminComment stays, and the job still waits" {
  holder=$(hold '-w n2 --mem=200 --shmcheck=300M')
  job=$(submit '--hold -x n3 --mem=200 --shmcheck=300M' 'mpi-start window 10')
  as_root "scontrol update job=$job admincomment=theirs; scontrol release $job"
  eventually 30 waits "$job"
  release "$holder"
  await "$job"
  assert_equal "$(job_field "$job" AdminComment)" theirs
}
