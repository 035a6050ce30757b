#!/usr/bin/env bats
# The disk store, and grow=no. /dev/shm and /tmp in MiB: n1 64 and 128, n2 64 and 512, n3 512 and 4096.
load helpers

@test "grow=no: one mpirun job spans a node that needs its disk and one that does not, in either order" {
  site grow=no
  forget_mpi_files
  run ! batch '-w n2,n3 --ntasks-per-node=2' "$MPIRUN window 100"
  mixed() {
    run -0 batch '-w n2,n3 --ntasks-per-node=2 --shmcheck=per-rank=100M' "$MPIRUN window 100"
    assert_line --regexp "^$1: ranks=2 .* file=/tmp/shmcheck.* ok"
    assert_line --regexp "^$2: ranks=2 .* file=/dev/shm/.* ok"
  }
  mixed n2 n3
  assert_equal "$(shm_mib n2)" 64
  cover n2 /dev/shm '-t tmpfs -o size=512M shm'
  cover n3 /dev/shm '-t tmpfs -o size=64M shm'
  mixed n3 n2
}

@test "in a container with its own /tmp, the disk store works once it binds what the job was told" {
  contained() { batch '-w n3 -n2 --shmcheck=20M,store=disk' "bwrap --dev-bind / / --tmpfs /tmp $1 $MPIRUN window 10"; }
  run ! contained ''
  assert_line --index 0 --regexp "a container must bind the node's /dev/shm and /tmp$"
  run -0 contained '--dev-bind /dev/shm /dev/shm --bind /tmp /tmp'
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "windows on disk still get room in /dev/shm for a program's own check" {
  run -0 mpi_job '-w n3 -n2 --mem=400 --shmcheck=per-rank=301M' 'window -g -N 300'
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "the check counts mpirun's own files in the store" {
  on_node n1 'head -c $(($(df -B1 --output=avail /tmp | tail -n 1) - (65 << 20))) /dev/zero >/tmp/filler'
  afterwards on_node n1 'rm /tmp/filler'
  job() { as_user "salloc -w n1 -n2 --shmcheck=$1M,store=disk $MPIRUN window -b -n 52 $((($1 - 1) * MIB / 104))"; }
  run ! job 59
  assert_output --regexp 'node n1 cannot hold.*on disk it needs 7[01]'
  run -0 job 53
}

@test "a disk without inodes, or that the job cannot write, is no store, and mpirun still starts" {
  for fault in 'mount -t tmpfs -o nr_inodes=2 none /tmp' 'mount --bind -o ro /tmp /tmp' 'mount -t tmpfs -o mode=700 none /tmp'; do
    on_node n3 "$fault"
    no_plugin
    run batch '-w n3 -n2' "$MPIRUN window 1"
    without=$status
    site
    run batch '-w n3 -n2' "$MPIRUN window 1"
    with=$status
    run as_user 'srun -w n3 --shmcheck=10M,store=disk true'
    wait_idle
    on_node n3 'umount /tmp'
    assert_equal "$without $with $status" '1 0 1'
    assert_output --regexp 'on disk it needs .*(inodes, and TmpFS has [01] free|is not writable for the job)'
  done
}

@test "a /dev/shm without inodes rejects a declared job, and no other" {
  cover n3 /dev/shm '-t tmpfs -o size=512M,nr_inodes=2 shm'
  run -1 as_user 'srun -w n3 -n2 --shmcheck=10M true'
  assert_output --partial 'inodes, and /dev/shm has 1 free'
  as_user 'srun -w n3 -n2 true'
}

@test "a guess never moves windows" {
  site grow=no
  run -0 as_user 'srun -w n3 --mem=1000 --shmcheck env'
  assert_line SHMCHECK_STORE=shm
  refute_output --partial backing_directory
  assert_line --partial 'A guess moves no windows'
}

@test "grow=no: 500 small windows" {
  site grow=no
  run mpi_job '-w n2 -n2 --shmcheck=125M,windows=500' 'window -b -n 500 131072'
  assert_success
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "windows larger than the job's memory go to disk, and one line says what that costs" {
  run mpi_job '-w n3 -n2 --mem=300 --shmcheck=600M' 'window 300'
  assert_success
  assert_line --regexp 'windows go to disk.*slower.*RDMA.*Open MPI.*--mem=803M$'
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "store=disk says only what a container must bind, and SHMCHECK_DIR is the job's own" {
  run as_user "srun -w n3 --shmcheck=10M,store=disk bash -c 'echo \$SHMCHECK_STORE; stat -L -c \"%U %a\" \$SHMCHECK_DIR; stat -f -c %T \$SHMCHECK_DIR'"
  assert_equal "$(without_notes)" $'disk\nuser 700\next2/ext3'
  assert_equal "$(grep -c shmcheck: <<<"$output")" 1
}

@test "an unchecked job is never moved or rejected" {
  site grow=no
  run as_user 'srun -w n1 --mem=5000 printenv SHMCHECK_STORE SHMCHECK_BYTES'
  assert_output "shm"$'\n'"$((64 * MIB))"
}

@test "a TmpFS in memory is no way round the job's memory" {
  cover n3 /tmp '-t tmpfs -o size=4G tmp'
  run as_user 'srun -w n3 --mem=100 --shmcheck=600M true'
  assert_failure
  assert_output --partial "on disk it needs 601 MiB, and the job's memory is 100 MiB"
}

@test "a later step cannot change the store, and is told so" {
  run batch '-w n3' 'srun --shmcheck=10M,store=disk printenv SHMCHECK_STORE'
  assert_success
  assert_line --partial "first step here fixed its store as shm"
  assert_line shm
}
