#!/usr/bin/env bats
# shmcheck job, as the job's owner on the login node.
load helpers

fields() { as_user "shmcheck job $1 --json | jq -c '[$2]'"; }

@test "a pending job shows where it can run" {
  job=$(submit '--hold --mem=200 --shmcheck=300M' true)
  run -0 as_user "shmcheck job $job"
  assert_line --regexp '^Can run on +n\[2-3\]$'
  assert_equal "$(fields "$job" '.state, .excluded_nodes, .peak_bytes')" '["PENDING","n1",null]'
}

@test "a rejected job keeps its reason, from sbatch or srun" {
  site place=no
  job=$(submit '-w n1 --mem=200 --shmcheck=300M' true)
  run ! await "$job"
  run ! as_user 'srun -w n1 --mem=200 --shmcheck=300M true'
  for job in "$job" $((job + 1)); do
    run -0 as_user "shmcheck job $job"
    assert_line --regexp '^Event +rejected by n1$'
    assert_line --regexp '^Why +node n1 cannot hold 300 MiB.*--mem=[0-9]+M$'
  done
}

@test "a job that moved says why, and keeps its peak too" {
  site place=no
  job=$(submit '-n2 --mem=200 --shmcheck=300M' 'segment memfd 50 1')
  await "$job"
  assert_equal "$(fields "$job" '.event, .event_node, .restarts, .store, (.peak_bytes / 1048576 | floor)')" '["moved","n1",1,"disk",50]'
}

@test "a checked job shows its use while it runs, and its peak afterwards" {
  job=$(hold '-w n3 --shmcheck=100M' 'segment memfd 100 4 &')
  shows_use() { [[ $(fields "$job" '.used_bytes // 0 | . / 1048576 | floor') == '[100]' ]]; }
  eventually 10 shows_use
  release "$job"
  assert_equal "$(fields "$job" '.used_bytes, (.peak_bytes / 1048576 | floor)')" '[null,100]'
}

@test "a killed job has a note though it did not ask, and an ordinary one has none" {
  job=$(submit '-w n3 --mem=200' 'segment memfd 400 0')
  run ! await "$job"
  assert_regex "$(fields "$job" '.event, .why')" '"killed","a task was killed at the job.s memory limit'
  as_root 'sdiag --reset'
  job=$(submit '-w n3' 'segment memfd 100 3')
  await "$job"
  assert_equal "$(rpc_count UPDATE_JOB) $(job_field "$job" AdminComment)" '0 '
}

@test "an array's tasks are shown each, and a job that the controller has forgotten comes from sacct" {
  array=$(submit '-a 1-2 -w n3 --shmcheck=20M' 'segment memfd $((SLURM_ARRAY_TASK_ID * 10)) 1')
  eventually 30 job_has_ended "$array"
  assert_equal "$(fields "${array}_2" '.job, (.peak_bytes / 1048576 | floor)')" "[\"${array}_2\",20]"
  assert_equal "$(fields "$array" '.others | length')" '[1]'

  run -2 as_user 'shmcheck job 9999'
  assert_output --partial 'neither slurmctld nor sacct knows job 9999'
  as_user 'mkdir -p stub; printf "#!/bin/sh\necho \"9999|COMPLETED|main|n3|shmcheck: event=ran node=n3 store=shm peak=2097152\"\n" | install /dev/stdin stub/sacct'
  run -0 as_user 'PATH=$PWD/stub:$PATH shmcheck job 9999'
  assert_line --regexp '^Peak +2 MiB'
  run -2 as_user 'shmcheck job "1;id"'
  assert_output --partial 'is not a job id'
}
