#!/usr/bin/env bats
# Jobs that share a node never count the same free space twice. n2 has a disk of 512 MiB.
load helpers

on_disk='-w n2 --mem=100 --shmcheck=140M,store=disk'

decisions_are() { [[ $(node_log n2 | grep -c ' verdict=') == "$1" ]]; }

@test "eight jobs of 140 MiB that start at once get three admissions" {
  job=$(submit "$on_disk --array=1-8 --no-requeue --hold" 'sleep 600')
  as_user "scontrol release $job"
  eventually 30 decisions_are 8
  assert_equal "$(node_log n2 | grep -c verdict=disk) $(node_log n2 | grep -c verdict=busy)" "3 5"
}

@test "an ended job's reservation is free again" {
  jobs=("$(hold "$on_disk")" "$(hold "$on_disk")" "$(hold "$on_disk")")
  run -1 as_user "srun $on_disk true"
  assert_output --partial "node n2 is busy with other jobs' reservations"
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
  hold '-w n2 --mem=100 --shmcheck=460M,store=disk'
  as_user 'srun -w n2 --mem=100 --shmcheck=25M,store=disk true'
}

@test "200,000 files in one job's directory let no other job start unchecked" {
  hold '-w n2 --mem=400 --shmcheck=300M,store=disk' 'cd $SHMCHECK_DIR
    perl -e "for (0..199999) { \$_ % 50000 ? link(\$_ - \$_ % 50000, \$_) : open(F, qq(>\$_)) or die }"'
  run as_user 'for job in {1..15}; do srun -w n2 --mem=100 --shmcheck=300M,store=disk echo started & done; wait'
  refute_line started
  assert_equal "$(grep -c 'node n2 is busy' <<<"$output")" 15
}

@test "data in another tmpfs does not cancel a reservation of memory" {
  free=$(awk '/^MemAvailable/ { print int($2 / 1024) }' /proc/meminfo)
  cover n2 /var/spool/disk '-t tmpfs -o size=3G unrelated'
  on_node n2 'fallocate -l 2G /var/spool/disk/data'
  held=$(((free - 2048) / 2))
  hold "-w n2 --mem=$((held + 100)) --shmcheck=${held}M,store=memory"
  run -1 as_user "srun -w n2 --mem=$((held + 1200)) --shmcheck=$((held + 1000))M,store=memory true"
  assert_output --regexp 'is busy.*of memory free'
}
