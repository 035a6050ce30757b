#!/usr/bin/env bats
# Nothing in /dev/shm is hidden or deleted, and its size and options come back.
load helpers

shm_options() { on_node "$1" 'findmnt -n -o OPTIONS /dev/shm' | tail -n 1; }

@test "staged, broadcast and written files are seen, and outlive the job" {
  forget_mpi_files
  enter n1 user 'echo staged >/dev/shm/before'
  run batch '-w n1' 'cat /dev/shm/before; sbcast /etc/hosts /dev/shm/sent; srun cmp /etc/hosts /dev/shm/sent && echo kept >/dev/shm/own'
  assert_success
  assert_output staged
  run on_node n1 'ls /dev/shm'
  assert_output $'before\nown\nsent'
}

@test "growing changes the size and no other option" {
  on_node n1 'mount -o remount,noexec,noatime /dev/shm'
  afterwards on_node n1 'mount -o remount,exec,atime,relatime /dev/shm'
  before=$(shm_options n1)
  job=$(hold '-w n1 --mem=1000')
  (($(shm_mib n1) > 1050))
  assert_equal "$(shm_options n1 | sed -E 's/size=[0-9]+k//')" "${before/size=65536k/}"
  release "$job"
  assert_equal "$(shm_options n1)" "$before"
}

@test "a /dev/shm with noswap, where the kernel has it, grows and keeps it" {
  cover n1 /dev/shm '-t tmpfs -o size=64M,noswap shm' || cover n1 /dev/shm '-t tmpfs -o size=64M shm'
  before=$(shm_options n1)
  batch '-w n1 -n2' 'mpi-start window 100'
  assert_equal "$(shm_options n1)" "$before"
}

@test "a /dev/shm that is large enough is not touched" {
  as_user 'srun -w n3 --mem=100 true'
  assert_equal "$(logged n3 grow-to)" 0M
}

@test "one job's end never shrinks another's room" {
  first=$(hold '-w n1 --mem=300')
  second=$(hold '-w n1 --mem=1000')
  (($(shm_mib n1) > 1365))
  release "$first"
  (($(shm_mib n1) > 1050 && $(shm_mib n1) < 1365))
  release "$second"
  assert_equal "$(shm_mib n1)" 64
}

@test "an admin's resize becomes the new base" {
  afterwards on_node n1 'mount -o remount,size=64M /dev/shm'
  job=$(hold '-w n1 --mem=300')
  on_node n1 'mount -o remount,size=100M /dev/shm'
  release "$job"
  assert_equal "$(shm_mib n1)" 100
}

@test "files that a job leaves keep /dev/shm just large enough, until they go" {
  job=$(submit '-w n1' 'head -c 100M /dev/zero >/dev/shm/left')
  await "$job"
  assert_regex "$(node_log n1)" "job $job ended and left 100 MiB"
  run -1 on_node n1 'shmcheck node'
  assert_line --index 0 --partial "job $job ended and left 100 MiB"
  (($(shm_mib n1) <= 164))
  on_node n1 'rm /dev/shm/left'
  batch '-w n1' true
  assert_equal "$(shm_mib n1)" 64
}
