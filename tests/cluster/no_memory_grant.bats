#!/usr/bin/env bats
# A cluster that does not schedule memory.
load helpers

setup_file() { SLURM_EXTRA='SelectTypeParameters=CR_Core' start_cluster; }

@test "without a grant or a size, /dev/shm stays as it is" {
  run batch '-w n1 -n2 -c4 --hint=nomultithread --shmcheck' 'srun df -m /dev/shm'
  assert_success
  assert_line --regexp '^shm +64 '
  assert_equal "$(logged n1 ranks) $(logged n1 memory)" "2 0M"
  run as_user 'shmcheck estimate --json -n2 -c4 --hint=nomultithread | jq -c "[.ranks, .memory_bytes]"'
  assert_output '[2,null]'
}

@test "a declared size is grown for on every node" {
  run batch '-w n1,n2 --ntasks-per-node=2 --shmcheck=per-rank=100M' "$MPIRUN window 100"
  assert_success
  assert_equal "$(logged n2 ranks) $(logged n2 declared) $(logged n2 verdict)" "2 200M shm"
}

@test "doctor says that memory is not granted" {
  run as_user 'shmcheck doctor'
  assert_output --regexp 'warning +memory-limits +Slurm grants no memory'
}
