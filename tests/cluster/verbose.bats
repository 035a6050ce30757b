#!/usr/bin/env bats
# What a job is told: its plan, its peak, and why it died.
load helpers

assert_peak_near() {
  peak=$(grep -oP 'peak \K[0-9]+(?=[0-9.]* MiB of windows)' <<<"$output" | head -n 1)
  echo "peak $peak"
  ((peak >= $1 * 95 / 100 && peak <= $1 * 105 / 100))
}

@test "each node's plan is printed" {
  run as_user 'srun -w n1,n2 --ntasks-per-node=2 --shmcheck=per-rank=100M,verbose true'
  for node in n1 n2; do
    assert_line --regexp "$node: 2 ranks, 3200 MiB of memory; 200 MiB of windows \(declared\).*store shm"
  done
}

@test "the peak is the job's own, while another job uses the same /dev/shm" {
  other=$(submit '-w n1 -n2' 'mpi-start window -s 600 150')
  eventually 30 job_has_printed "$other" ok
  forget_mpi_files
  run mpi_job '-w n1 -n2 --shmcheck=verbose' 'window -n 2 -s 1 100'
  assert_peak_near 400
  assert_output --regexp 'next time declare --shmcheck=40[0-9]M'
  run batch '-w n1 -n2 --shmcheck=verbose' "$MPIRUN window -s 1 200"
  assert_peak_near 400
}

# bats test_tags=mpich
@test "the peak under MPICH" {
  run batch '-w n1 -n2 --shmcheck=verbose' 'mpiexec.mpich window-mpich -s 1 200'
  assert_peak_near 400
}

@test "the size that it suggests is enough on disk" {
  run batch '-w n2 -n2 --shmcheck=verbose,400M,store=disk' 'mpi-start window -s 1 200'
  assert_peak_near 400
  assert_equal "$(grep -c peak <<<"$output")" 1
}

@test "SIGBUS on a full /dev/shm gets one line" {
  site grow=no
  forget_mpi_files
  run batch '-w n1 -n2' 'mpi-start window -f -n 4 12'
  assert_failure
  assert_equal "$(grep -c 'n1: a task died of SIGBUS, probably because its shared memory' <<<"$output")" 1
}

@test "the memory limit, reached by windows, gets one line" {
  forget_mpi_files
  run mpi_job '-w n1 -n2 --mem=300' 'window -f -n 4 60'
  assert_failure
  assert_equal "$(grep -c "n1: a task was killed at the job's memory limit of 300 MiB" <<<"$output")" 1
}

@test "deaths that are not about shared memory get none" {
  run ! as_user 'srun -w n1 --mem=100 perl -e "\$x = q(a) x 300e6"'
  refute_output --partial shmcheck
  run ! as_user 'srun -w n1 --mem=100 bash -c "kill -BUS \$\$"'
  refute_output --partial shmcheck
}
