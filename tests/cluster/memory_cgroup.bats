#!/usr/bin/env bats
# The readings that differ between cgroup v1 and v2: a job's use, and a kill at its limit.
load helpers
load usage

@test "files that nothing maps count too" {
  run -0 as_user "srun -w n3 --shmcheck=verbose bash -c 'for n in {1..5}; do head -c 50M /dev/zero >/dev/shm/\$n; done; sleep $SLOWDOWN; rm /dev/shm/?'"
  assert_output --regexp 'peak 250(\.[0-9])? MiB of shared memory; next time declare --shmcheck=25[01]M'
}

@test "a kill gets its line though the script or the loader goes on" {
  forget_mpi_files
  run batch '-w n3 -n2 --mem=200' "$MPIRUN window 100; echo next"
  assert_line next
  assert_equal "$(count 'killed at the job.s memory limit')" 1
  run batch '-w n3 --mem=200' '/usr/bin/python3 /mnt/bin/workers.py 3 100 0; echo next'
  assert_equal "$(count 'killed at the job.s memory limit')" 1
}
