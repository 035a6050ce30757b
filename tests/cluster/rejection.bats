#!/usr/bin/env bats
# With place=no, the node rejects a job, and one that cannot move fails promptly. With --mem=200, 300 MiB of windows need a disk: n1's is too small.
load helpers

too_big='--mem=200 --shmcheck=300M'
verdict='node n1 cannot hold 300 MiB of windows.*the job.s memory is 200 MiB.*on disk it needs 324 MiB.*To run, ask for --mem='

setup() { site place=no; }

assert_fails_in_place() {
  run batch "$too_big $1" 'echo started'
  assert_failure
  assert_output --regexp "$verdict"
  assert_output --partial "$2"
  refute_line started
}

@test "srun names the node, the need, the capacity and the cure" {
  run -1 as_user "srun $too_big -w n1 echo started"
  assert_output --regexp "$verdict"
  refute_line started
}

# bats test_tags=pmix
@test "one unfit node ends a multi-node step, and the allocation stays usable" {
  forget_mpi_files
  LIMIT=30 run as_user "salloc $too_big -w n1,n2,n3 --ntasks-per-node=2 bash -c '
    srun --mpi=pmix window 1; echo status \$?
    srun -N2 -n2 --ntasks-per-node=1 -w n2,n3 true && srun --mpi=pmix -N1 -n2 -w n3 window 100'"
  assert_success
  assert_output --regexp "$verdict"
  assert_line --regexp '^status [1-9]'
  assert_line --regexp '^n3: .* ok'
}

@test "--no-requeue" { assert_fails_in_place --no-requeue 'it may not be requeued'; }
@test "-w names the node" { assert_fails_in_place '-w n1' '--nodelist names a node that is too small'; }
@test "no fitting node is left" { assert_fails_in_place '-x n2,n3' 'too few nodes that could hold it'; }
@test "too few fitting nodes are left" { assert_fails_in_place -N3 'too few nodes that could hold it'; }

@test "max-requeues is used up" {
  site place=no max-requeues=0
  assert_fails_in_place '' "max-requeues"
}

@test "the fitting nodes lack the job's feature" {
  as_root 'scontrol update nodename=n1 availablefeatures=old activefeatures=old'
  assert_fails_in_place '-C old' 'too few nodes that could hold it'
}

@test "a script that has started is never rerun" {
  job=$(submit '-w n1 --mem=200 --open-mode=append' 'echo started; srun --shmcheck=300M echo ran; echo status $?')
  run await "$job"
  assert_equal "$(grep -c '^started' <<<"$output") $(job_field "$job" Restarts)" "1 0"
  assert_line 'status 1'
  refute_line ran
}

@test "enforce=all checks a job that did not ask" {
  site enforce=all grow=no
  run -1 as_user 'srun -w n1 --mem=1000 true'
  assert_output --regexp 'cannot hold 900 MiB of windows \(a guess\).*--shmcheck=off'
}

@test "a size that the node's free memory cannot hold is rejected" {
  free=$(ram_mib)
  run -1 as_user "srun -w n1 --mem=0 --shmcheck=$((free < 63000 ? free : 65000)),store=auto true"
  assert_output --partial 'node n1 cannot hold'
}
