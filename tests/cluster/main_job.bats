#!/usr/bin/env bats
# MPI jobs that die for lack of shared memory run, with no option. n1 has a /dev/shm of 64 MiB and
# a /tmp of 128 MiB.
load helpers

# bats test_tags=pmix
@test "srun --mpi=pmix: 2 x 100 MiB" {
  assert_runs_only_with_plugin as_user 'srun --mpi=pmix -w n1 -n2 window 100'
  assert_output --regexp 'n1: ranks=2 .* file=/dev/shm/.* ok'
  refute_output --partial shmcheck:
}

@test "mpirun over two nodes in a batch job" {
  assert_runs_only_with_plugin batch '-w n1,n2 --ntasks-per-node=2' "$MPIRUN window 100"
  assert_line --regexp '^n1: ranks=2 .* ok'
  assert_line --regexp '^n2: ranks=2 .* ok'
}

# bats test_tags=pmix
@test "srun inside salloc" {
  assert_runs_only_with_plugin as_user 'salloc -w n1 -n2 srun --mpi=pmix window 100'
  assert_output --partial 'n1: ranks=2'
}

# bats test_tags=mpich
@test "MPICH, which no variable can move" {
  assert_runs_only_with_plugin batch '-w n1 -n2' 'mpiexec.mpich window-mpich 100 | grep " ok$"'
  assert_output --regexp 'n1: ranks=2 .* ok'
}

@test "mpi4py" {
  assert_runs_only_with_plugin mpi_job '-w n1 -n2' '/usr/bin/python3 -m mpi4py /mnt/bin/window.py'
  assert_output --partial 'ranks=2 ok'
}

@test "a thinly touched window of 60% of RAM, on a /dev/shm of half of RAM" {
  each=$(large_share_mib)
  on_node n1 "mount -o remount,size=$((each * 5 / 3))M /dev/shm"
  afterwards on_node n1 'mount -o remount,size=64M /dev/shm'
  assert_runs_only_with_plugin mpi_job "-w n1 -n2 --mem=$((each * 2 + 500))" "window -t $each"
}

@test "a program that checks statvfs first sees the room" {
  assert_runs_only_with_plugin mpi_job '-w n1 -n2' 'window -g -N 100'
}

@test "a job starts although /tmp is full" {
  fill n1 /tmp
  assert_runs_only_with_plugin batch '-w n1 -n2' "$MPIRUN window 10"
}

@test "the job learns its store, and the log has a line for its start and one for its end" {
  run batch '-w n1 -n2 --mem=500' 'srun true; env | grep -E "^SHMCHECK_(STORE|DIR|BYTES)" | sort'
  assert_output "SHMCHECK_BYTES=$((500 * MIB))
SHMCHECK_DIR=/dev/shm
SHMCHECK_STORE=shm"
  assert_equal "$(node_log n1 | grep -c shmcheck:)" 2
  assert_regex "$(node_log n1)" 'shmcheck: job=[0-9]+ uid=4242 node=n1 store=shm peak=0M'
  assert_regex "$(node_log n1)" 'uid=4242 node=n1 ranks=2 memory=500M checked=no guess=450M .* verdict=shm'
}
