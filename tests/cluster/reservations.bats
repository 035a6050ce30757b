#!/usr/bin/env bats
# Jobs that share a node never count the same free space twice. n2 has a disk of 512 MiB.
load helpers

on_disk='-w n2 --mem=100 --shmcheck=150M,store=disk'

decisions_are() { [[ $(node_log n2 | grep -c ' verdict=') == "$1" ]]; }

@test "eight jobs of 150 MiB that start at once get three admissions" {
  job=$(submit "$on_disk --array=1-8 --hold" 'sleep 600')
  as_user "scontrol release $job"
  eventually 30 decisions_are 8
  assert_equal "$(node_log n2 | grep -c verdict=disk) $(node_log n2 | grep -c verdict=rejected)" "3 5"
}

@test "an ended job's reservation is free again" {
  jobs=("$(hold "$on_disk")" "$(hold "$on_disk")" "$(hold "$on_disk")")
  run -1 as_user "srun $on_disk true"
  release "${jobs[0]}"
  as_user "srun $on_disk true"
}

@test "what a job has written is not counted on top of its reservation" {
  job=$(submit '-w n2 -n2 --mem=500 --shmcheck=300M,store=disk' 'mpi-start window -s 600 150')
  eventually 30 job_has_printed "$job" ok
  as_user "srun $on_disk true"
  forget_mpi_files
}

@test "grow=no: reservations share out /dev/shm" {
  site grow=no
  hold '-w n3 --shmcheck=300M,store=memory'
  run -1 as_user 'srun -w n3 --shmcheck=300M,store=memory true'
  assert_output --regexp '/dev/shm has 1[0-9][0-9].* MiB free and may not grow'
}

@test "one declaration leaves a tenth of a store to others" {
  hold '-w n2 --mem=100 --shmcheck=470M,store=disk'
  as_user 'srun -w n2 --mem=100 --shmcheck=30M,store=disk true'
}
