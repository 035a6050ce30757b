#!/usr/bin/env bats
# A TmpFS other than /tmp, which may be missing or on a network.
load helpers

setup_file() { SLURM_EXTRA='TmpFS=/var/spool/scratch-%n' start_cluster; }

@test "the disk store follows TmpFS" {
  on_node n3 'ln -s /tmp /var/spool/scratch-n3'
  run batch '-w n3 -n2 --shmcheck=20M,store=disk' "$MPIRUN window 10"
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "where it is missing, a job that fits in memory runs, and the log and doctor say so" {
  batch '-w n1 -n2 --shmcheck=200M' "$MPIRUN window 100"
  assert_equal "$(logged n1 tmpfs)" missing
  run -1 on_node n1 'shmcheck doctor'
  assert_output --regexp 'failure +tmp-fs +/var/spool/scratch-n1 is missing'
}

@test "on a network file system it is never used" {
  on_node n2 'mkdir -p /var/spool/scratch-n2 && bindfs /tmp /var/spool/scratch-n2'
  afterwards on_node n2 'umount /var/spool/scratch-n2'
  run -1 as_user 'srun -w n2 --mem=100 --shmcheck=200M true'
  assert_output --partial 'TmpFS is missing or on a network'
  hold '-w n2 --mem=10'
  assert_equal "$(on_node n2 'ls /tmp | grep -c shmcheck')" 0
  run on_node n2 'shmcheck doctor'
  assert_output --regexp 'warning +tmp-fs .* on a network'
}
