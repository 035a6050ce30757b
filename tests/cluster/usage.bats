#!/usr/bin/env bats
# Every job's shared memory is measured, and what it is told is true.
load helpers
load usage

@test "each node's plan is printed" {
  run as_user 'srun -w n1,n2 --ntasks-per-node=2 --shmcheck=per-rank=100M,verbose true'
  for node in n1 n2; do
    assert_line --regexp "$node: 2 ranks, 3200 MiB of memory; 200 MiB of windows \(declared\).*store shm"
  done
}

@test "the peak of Open MPI's windows is the job's own, while another job uses the same /dev/shm" {
  other=$(ACCOUNT=other submit '-w n3 -n2' 'mpi-start window -s 600 150')
  eventually 30 job_has_printed "$other" ok
  forget_mpi_files
  assert_peak_is_true '' 'mpi-start window -n 2 -s 3 100'
  assert_peak_is_true '' "$MPIRUN window -s 3 200"
}

# bats test_tags=mpich
@test "the peak of MPICH's windows" { assert_peak_is_true '' 'mpiexec.mpich window-mpich -s 3 200'; }
@test "the peak of a memfd" { assert_peak_is_true '' 'segment memfd 400 3'; }
@test "the peak of a SysV segment" { assert_peak_is_true '' 'segment sysv 400 3'; }
@test "the peak of Python's worker processes" { assert_peak_is_true '' '/usr/bin/python3 /mnt/bin/workers.py 4 100 3'; }

@test "a sparse window counts by its mapped size, whatever the host is called" {
  NODES=psmn01:64:128 own_cluster
  run -0 mpi_job '-n2 --shmcheck=verbose' 'window -t -s 1 500'
  assert_output --regexp 'peak [0-9.]+ [KM]iB of shared memory \(1000 MiB mapped\); next time declare --shmcheck=1001M'
}

@test "windows on disk are reported apart, once" {
  run -0 batch '-w n2 -n2 --shmcheck=verbose,400M,store=disk' 'mpi-start window -s 1 200'
  assert_line --regexp 'peak [0-9.]+ [KM]iB of shared memory, and 400 MiB of windows on disk$'
  assert_equal "$(count peak)" 1
}

@test "without a memory cgroup the figure is unknown, and not 0" {
  SLURM_EXTRA=$'TaskPlugin=task/none\nProctrackType=proctrack/linuxproc' own_cluster
  run -0 mpi_job '-w n1 -n2 --shmcheck=verbose' 'window -s 1 100'
  assert_output --regexp 'peak unknown, as the job has no memory cgroup \(200 MiB mapped\); next time declare --shmcheck=201M'
  wait_idle
  assert_regex "$(node_log n1)" 'peak=unknown'
  hold '-w n1'
  assert_equal "$(on_node n1 'shmcheck node --json | jq -c "[.jobs[0].used_bytes, .jobs[0].peak_bytes]"')" '[null,null]'
}

@test "after a kill at the memory limit, the figure is what the whole job held" {
  forget_mpi_files
  run ! mpi_job '-w n3 -n4 --mem=601M' 'window 150'
  assert_equal "$(count "n3: a task was killed at the job's memory limit of 601 MiB")" 1
  within 10 585 "$(grep -oP 'the job held \K[0-9]+' <<<"$output")"
}

@test "a job that its store refused is told what that held, and that --mem sets it" {
  forget_mpi_files
  run ! mpi_job '-w n1 -n2 --mem=200M --shmcheck=verbose' 'window 300'
  assert_output --regexp 'lower bound.*/dev/shm had room for 200 MiB, which --mem sets'
  refute_output --partial 'next time declare'
}

@test "grow=no: a dead job's peak is only a lower bound, and the fallback line has the check's figure" {
  site grow=no
  forget_mpi_files
  on_node n2 'head -c 50M /dev/zero >/dev/shm/staged'
  afterwards on_node n2 'rm -f /dev/shm/staged'
  run ! mpi_job '-w n2 -n2 --shmcheck=verbose' 'window -n 29 1'
  assert_output --regexp 'lower bound|SIGBUS'
  refute_output --partial 'next time declare'
  on_node n2 'rm -f /dev/shm/{staged,vader*,sm_*}'
  run -0 as_user 'srun -w n2 -n2 --shmcheck=59M true'
  assert_output --regexp 'needs 102 MiB.*use a node that has 102 MiB free in /dev/shm'
}

@test "a declared size that leaves the ranks almost nothing runs, with a warning" {
  run -0 as_user 'srun -w n3 -n2 --mem=603M --shmcheck=600M echo ran'
  assert_line ran
  assert_output --regexp 'leave the ranks only 3 MiB.*--mem=803M'
  run -0 as_user 'srun -Q -w n3 -n2 --mem=803M --shmcheck=600M true'
  assert_output ''
}

@test "SIGBUS on a full /dev/shm gets one line" {
  site grow=no
  forget_mpi_files
  run ! batch '-w n1 -n2' 'mpi-start window -f -n 4 12'
  assert_equal "$(count 'n1: a task died of SIGBUS, probably because its shared memory')" 1
}

# bats test_tags=pmix
@test "PMIx on a full /tmp is explained" {
  fill n1 /tmp
  run as_user 'srun --mpi=pmix -w n1 -n2 window 1'
  refute_output --regexp ' ok$'
  assert_equal "$(count "n1: the step failed while the node's TmpFS .* was full")" 1
}

@test "exhausted SysV segments are explained" {
  on_node n1 'echo 8 >/proc/sys/kernel/shmmni; segment many 8 0'
  afterwards on_node n1 'ipcrm --all=shm; echo 4096 >/proc/sys/kernel/shmmni'
  run ! as_user 'srun -w n1 segment sysv 1 0'
  assert_output --partial 'no SysV segments left'
}

@test "deaths that are not about shared memory get no line, and nor does a job that succeeds" {
  run ! as_user 'srun -w n1 --mem=100 perl -e "\$x = q(a) x 300e6"'
  refute_output --partial shmcheck
  run ! as_user 'srun -w n1 --mem=100 bash -c "kill -BUS \$\$"'
  refute_output --partial shmcheck
  site grow=no
  run -0 as_user "salloc -w n1,n2 --ntasks-per-node=2 $MPIRUN window 20"
  refute_output --partial shmcheck:
}

@test "salloc's interactive step is logged by its name" {
  SLURM_EXTRA=LaunchParameters=use_interactive_step own_cluster
  as_user 'echo exit | SHELL=/bin/sh script -qec "salloc -w n1" /dev/null'
  assert_regex "$(node_log n1)" 'job=[0-9]+ step=interactive '
}
