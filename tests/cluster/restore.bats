#!/usr/bin/env bats
# Nothing in /dev/shm is hidden, its size stays within the ceiling, and its size and options come back.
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

@test "the ceiling is the RAM where limits are enforced, and else nine tenths of it" {
  size() { as_user "srun -Q -w n1 --mem=0 $1 df -m --output=size /dev/shm" | tail -n 1 | xargs; }
  (($(ram_mib) < 64000)) || site max=$((60000 * 100 / $(ram_mib)))% # a machine larger than its nodes
  (($(size '') <= $(ram_mib) && $(size '') > 58000 || $(size '') == $(ram_mib)))
  assert_equal "$(size --shmcheck=private)" "$(size '')"
  site
  sed -i s/ConstrainRAMSpace=yes/ConstrainRAMSpace=no/ "$CLUSTER/etc/cgroup.conf"
  afterwards sed -i s/ConstrainRAMSpace=no/ConstrainRAMSpace=yes/ "$CLUSTER/etc/cgroup.conf"
  as_user 'srun -w n1 --mem=0 true'
  within 1 $(($(ram_mib) * 9 / 10)) "$(logged n1 max | tr -d M)"
}

@test "max= bounds all jobs together, and a checked job that it excludes is told so" {
  site max=300M
  hold '-w n1 --mem=1000'
  hold '-w n1 --mem=1000'
  assert_equal "$(shm_mib n1)" 300
  run -1 as_user 'srun -w n1 --mem=1000 --shmcheck=400M true'
  assert_output --partial "the site's ceiling on /dev/shm (max=) leaves 300 MiB"
  run -0 as_user 'srun -w n1 --mem=1000 --shmcheck true'
  assert_output --partial 'keeps /dev/shm to 300 MiB'
  site max=1%
  run -0 as_user 'srun -Q -w n2 --mem=0 --shmcheck=huge df -m --output=size /dev/shm'
  within 1 $(($(ram_mib) / 100 > 64 ? $(ram_mib) / 100 : 64)) "${lines[-1]}"
}

# Later in a job the sampler is slow, so a step or the command is the first to see the remount.
@test "room that a remount took comes back: by the sampler, a new step, or shmcheck node" {
  job=$(hold '-w n1 --mem=1000')
  grown=$(shm_mib n1)
  remount='mount -o remount,size=64M /dev/shm'
  on_node n1 "$remount"
  eventually 10 shm_has_mib n1 "$grown"
  assert_regex "$(node_log n1)" 'something remounted /dev/shm with 64 MiB'
  release "$job"

  # Between its steps, a job has no sampler.
  job=$(as_user 'salloc --no-shell -w n1 --mem=1000 2>&1' | grep -oP 'Granted job allocation \K[0-9]+')
  step() { as_user "srun --jobid=$job df -m --output=size /dev/shm; sleep 0.3" | tail -n 1 | xargs; }
  grown=$(step)
  ((grown > 1000))
  on_node n1 "$remount"
  assert_equal "$(shm_mib n1) $(step)" "64 $grown"
  on_node n1 "$remount; shmcheck node"
  assert_equal "$(shm_mib n1)" "$grown"
}
