#!/usr/bin/env bats
# Under PrologFlags=Contain, a job has room on every node from its first moment.
load helpers

setup_file() { SLURM_EXTRA=PrologFlags=Contain start_cluster; }

@test "sbcast has room on a node that has no step yet" {
  as_user 'head -c 100M /dev/zero >big'
  assert_runs_only_with_plugin batch '-w n1,n2 --mem=1G' 'sbcast -f big /dev/shm/sent && srun cmp big /dev/shm/sent && srun rm /dev/shm/sent'
}

@test "so have ranks that start outside any step" {
  hold '-w n1,n2 --mem=1G'
  enter n2 user "$MPIRUN --oversubscribe -n 2 window 100"
}

@test "that room fixes no store" {
  for store in 'store=disk disk' 'private private'; do
    run -0 batch "-w n2,n3 --shmcheck=10M,${store% *}" 'srun printenv SHMCHECK_STORE'
    assert_equal "$(without_notes | xargs)" "${store#* } ${store#* }"
  done
}

@test "a job that is off gives it back" {
  run -0 batch '-w n1 --shmcheck=off' 'df -m --output=size /dev/shm'
  assert_line --regexp '^ *64$'
}
