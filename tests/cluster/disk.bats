#!/usr/bin/env bats
# The disk store, and grow=no. /dev/shm and /tmp in MiB: n1 64 and 128, n2 64 and 512, n3 512 and 4096.
load helpers

@test "grow=no: one mpirun job spans a node that needs its disk and one that does not" {
  site grow=no
  forget_mpi_files
  run batch '-w n2,n3 --ntasks-per-node=2' "$MPIRUN window 100"
  assert_failure
  run batch '-w n2,n3 --ntasks-per-node=2 --shmcheck=per-rank=100M' "$MPIRUN window 100; df -m /dev/shm"
  assert_success
  assert_line --regexp '^n2: ranks=2 .* file=/tmp/shmcheck.* ok'
  assert_line --regexp '^n3: ranks=2 .* file=/dev/shm/shmcheck.* ok'
  assert_line --regexp '^shm +64 '
}

@test "grow=no: 500 small windows" {
  site grow=no
  run mpi_job '-w n2 -n2 --shmcheck=125M,windows=500' 'window -b -n 500 131072'
  assert_success
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "windows larger than the job's memory go to disk, and one line says what that costs" {
  run mpi_job '-w n3 -n2 --mem=300 --shmcheck=600M' 'window 300'
  assert_success
  assert_line --regexp 'windows go to disk.*slower.*Open MPI.*--mem=603M'
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "store=disk is silent, and SHMCHECK_DIR is the job's own" {
  run as_user "srun -w n3 --shmcheck=10M,store=disk bash -c 'echo \$SHMCHECK_STORE; stat -L -c \"%U %a\" \$SHMCHECK_DIR; stat -f -c %T \$SHMCHECK_DIR'"
  assert_output $'disk\nuser 700\next2/ext3'
}

@test "an unchecked job is never moved or rejected" {
  site grow=no
  run as_user 'srun -w n1 --mem=5000 printenv SHMCHECK_STORE SHMCHECK_BYTES'
  assert_output "shm"$'\n'"$((64 * MIB))"
}

@test "a TmpFS in memory is no way round the job's memory" {
  cover n3 /tmp '-t tmpfs -o size=4G tmp'
  run as_user 'srun -w n3 --mem=100 --shmcheck=600M true'
  assert_failure
  assert_output --partial "on disk it needs 601 MiB, and the job's memory is 100 MiB"
}

@test "a later step cannot change the store, and is told so" {
  run batch '-w n3' 'srun --shmcheck=10M,store=disk printenv SHMCHECK_STORE'
  assert_success
  assert_line --partial "first step here fixed its store as shm"
  assert_line shm
}
