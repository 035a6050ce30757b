#!/usr/bin/env bats
# A /dev/shm of the job's own.
load helpers

shared_mib() { awk '/^Shmem:/ { print int($2 / 1024) }' /proc/meminfo; }
shared_is_below() { (($(shared_mib) < $1)); }

@test "its steps share it, it holds the windows, and the node's is untouched" {
  run batch '-w n1 -n2 --shmcheck=private' 'echo mine >/dev/shm/note
    srun -n1 cat /dev/shm/note; srun -n1 printenv SHMCHECK_STORE; mpi-start window 100'
  assert_success
  assert_line mine
  assert_line private
  run on_node n1 'ls /dev/shm'
  assert_output ''
}

@test "other jobs do not see it" {
  hold '-w n1 --shmcheck=private' 'touch /dev/shm/secret'
  assert_equal "$(shm_mib n1)" 64
  for flags in '' --shmcheck=private; do
    run as_user "srun -Q -w n1 $flags ls /dev/shm /run/shmcheck"
    refute_output --partial secret
    assert_output --partial 'Permission denied'
  done
}

@test "its memory comes back while a later private job still runs" {
  job=$(hold '-w n1 --shmcheck=private' 'head -c 600M /dev/zero >/dev/shm/big')
  hold '-w n1 --shmcheck=private'
  full=$(shared_mib)
  release "$job"
  eventually 10 shared_is_below $((full - 500))
}

@test "mounts that the host makes later appear" {
  on_node n1 'mkdir -p /var/spool/late'
  job=$(submit '-w n1 --shmcheck=private' 'echo waiting; timeout 30 sh -c "until cat /var/spool/late/file 2>/dev/null; do sleep 0.1; done"')
  eventually 30 job_has_printed "$job" waiting
  cover n1 /var/spool/late '-t tmpfs late'
  on_node n1 'echo mounted >/var/spool/late/file'
  run await "$job"
  assert_line mounted
}

@test "private=yes gives every job one" {
  site private=yes
  run as_user 'srun -w n1 bash -c "touch /dev/shm/gone; echo \$SHMCHECK_STORE"'
  assert_line private
  on_node n1 'test ! -e /dev/shm/gone'
}

@test "grow=no mounts nothing, and says so" {
  site grow=no
  run as_user 'srun -w n1 --shmcheck=private printenv SHMCHECK_STORE'
  assert_line --partial 'which this site forbids'
  assert_line shm
}

@test "huge: a window gets huge pages, on a mount as large as the RAM" {
  run as_user 'srun -w n1 --shmcheck=huge bash -c "findmnt -n -o OPTIONS /dev/shm | tail -n 1; df -k --output=size /dev/shm | tail -n 1"'
  assert_success
  if [[ -e /sys/kernel/mm/transparent_hugepage ]]; then assert_output --partial huge=within_size; fi
  within 1 "$(awk '/^MemTotal/ { print $2 }' /proc/meminfo)" "${lines[-1]}"
  mpi_job '-w n1 -n2 --shmcheck=huge' 'window -n 20 3'
}

@test "huge: a kernel that denies huge pages is named, and the job runs" {
  cover n1 /sys/kernel/mm '-t tmpfs none'
  run mpi_job '-w n1 -n2 --shmcheck=huge' 'window 100'
  assert_success
  assert_output --partial 'this kernel gives tmpfs no huge pages'
}

@test "it keeps the site's mount options" {
  for options in noexec,noatime,nr_inodes=5000,mode=1770,gid=4242 mpol=interleave:0 noswap huge=advise; do
    # Each of the last three depends on the kernel.
    if ! on_node n1 "mount -t tmpfs -o nosuid,nodev,size=64M,$options shm /dev/shm"; then
      [[ $options != noexec* ]]
      continue
    fi
    show='findmnt -n -o OPTIONS /dev/shm | tail -n 1 | sed -E "s/size=[0-9]+k//"'
    expected=$(on_node n1 "$show")
    run as_user "srun -Q -w n1 --shmcheck=private bash -c '$show'"
    wait_idle
    on_node n1 'umount /dev/shm'
    assert_output "$expected"
  done
}
