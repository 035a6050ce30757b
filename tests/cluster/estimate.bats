#!/usr/bin/env bats
# The estimate against the real Open MPI, and `nodes` against the real controller.
load helpers

@test "the window file's size is right to the byte, for 20 seeded cases" {
  library=openmpi-$(mpirun.openmpi --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1)
  RANDOM=7
  for case in {1..20}; do
    ranks=$((case == 20 ? 17 : 2 + RANDOM % 5))
    size=$((1 + (RANDOM * 32768 + RANDOM) % (case % 4 == 0 ? 5000 : 30000000)))
    if ((case % 2)); then flag=-N spread=--noncontig; else flag='' spread=''; fi
    run mpi_job "-w n3 -n $ranks" "window -t -b $flag $size"
    estimate=$(as_user "shmcheck estimate --json --library=$library -n $ranks $spread --shmcheck=per-rank=${size}B | jq .window_file_bytes")
    assert_output --partial "ranks=$ranks size=$estimate "
  done
}

@test "the lines that it prints make a job that runs" {
  printf 'MaxMemSize 100\n' >"$CLUSTER/home/param.txt"
  header=$(as_user 'shmcheck estimate --ntasks-per-node=2 --mem=50 --gadget4=param.txt' | grep '^#SBATCH')
  run batch '-w n1' "$header
    mpi-start window -g -N 100"
  assert_success
  assert_equal "$(logged n1 verdict) $(logged n1 declared)" "shm 202M"
}

@test "pasted alone, the lines give the same nodes" {
  header=$(as_user 'shmcheck estimate -N2 --ntasks-per-node=2 --mem=5G --shmcheck=per-rank=2000M' | grep '^#SBATCH')
  run batch '' "$header
    echo \$SLURM_TASKS_PER_NODE \$SLURM_MEM_PER_NODE"
  assert_success
  assert_line '2(x2) 5120'
}

@test "the lines for Gadget-4's default build do not get it rejected" {
  printf 'MaxMemSize 300\n' >"$CLUSTER/home/param.txt"
  for build in --build=memfd ''; do
    header=$(as_user "shmcheck estimate -w n1 -n2 --mem=400M --gadget4=param.txt $build" | grep '^#SBATCH')
    batch '' "$header
      srun true"
  done
}

@test "the controller is asked, and nothing is queued" {
  as_root 'scontrol create PartitionName=late Nodes=n2 DefMemPerCPU=100'
  afterwards as_root 'scontrol delete PartitionName=late'
  run -0 as_user 'shmcheck estimate -p late -n4'
  assert_line --regexp "^Job's memory .* 400 MiB"
  assert_line 'The booking comes from the controller and a test submission.'
  assert_equal "$(as_root 'squeue -h -t all -p late')" ''
  run -0 as_user 'shmcheck estimate -n4 --reservation=absent'
  assert_line --regexp 'a test submission failed: .*[Rr]eservation'
}

@test "slurm.conf answers when the controller is down" {
  stop_controller
  run as_user 'shmcheck estimate --json -n4 | jq -c "[.source, .memory_bytes / 1048576]"'
  start_controller
  assert_output '["slurm.conf",6400]'
}

@test "nodes agrees with what each node decides" {
  run as_user 'shmcheck nodes --json --mem=200 --shmcheck=300M | jq -r ".groups[] | [.nodes, .store] | join(\" \")"'
  assert_output $'n2 disk\nn3 disk\nn1 '
  for node in n2 n3; do
    assert_equal "$(as_user "srun -Q -w $node --mem=200 --shmcheck=300M printenv SHMCHECK_STORE 2>/dev/null")" disk
  done
  run -1 as_user 'srun -w n1 --mem=200 --shmcheck=300M true'
  run -1 as_user 'shmcheck nodes -N3 --mem=200 --shmcheck=300M'
  assert_line '2 of 3 nodes can hold the job, which is fewer than it needs.'
}

@test "a saved listing reads as the live cluster does" {
  expected=$(as_user 'shmcheck nodes --mem=200 --shmcheck=300M')
  run as_user 'scontrol show node | shmcheck nodes --from - --mem=200 --shmcheck=300M'
  assert_output "$expected"
}
