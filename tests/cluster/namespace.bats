#!/usr/bin/env bats
# Beside job_container/tmpfs or a namespace plugin, where the job's /dev/shm is Slurm's. Ranks
# start by mpirun, since Slurm 24.11's PMIx fails in these namespaces, with or without shmcheck.
load helpers

setup_file() {
  SLURM_EXTRA=$(namespace_lines) cluster_up
  as_user 'srun -N3 true' # Slurm makes its own mounts for the first job
  wait_idle
  cluster_state >"$CLUSTER/first-state"
}

@test "the job's own /dev/shm is grown, and the node's is not" {
  each=$(large_share_mib)
  assert_runs_only_with_plugin batch "-w n1 -n2 --mem=$((each * 2 + 500))" "$MPIRUN window -t $each"
  hold '-w n1 --mem=60000'
  assert_equal "$(shm_mib n1)" 64
  on_node n1 'grep -x "room 0" /run/shmcheck/node'
}

@test "private uses Slurm's, which the job's steps share and other jobs do not see" {
  hold '-w n1 --shmcheck=private' 'touch /dev/shm/secret'
  run batch '-w n1 -n2 --shmcheck=private' 'echo mine >/dev/shm/note; ls /dev/shm
    srun -n1 cat /dev/shm/note; srun -n1 printenv SHMCHECK_STORE; '"$MPIRUN window 100"
  assert_success
  assert_line mine
  assert_line private
  refute_line secret
  run on_node n1 'ls /run/shmcheck'
  refute_output --partial shm.
}

@test "huge remounts Slurm's alone" {
  hold '-w n1 --shmcheck=huge' 'findmnt -n -o OPTIONS /dev/shm >options'
  assert_regex "$(tail -n 1 "$CLUSTER/home/options")" huge=within_size
  refute_regex "$(on_node n1 'findmnt /dev/shm')" huge
}

@test "the disk store lies in the job's own /tmp, and goes with it" {
  run batch '-w n2,n3 --ntasks-per-node=2 --shmcheck=200M,store=disk' "$MPIRUN window 100"
  assert_success
  assert_line --regexp '^n3: .* file=/tmp/shmcheck.* ok'
  wait_idle
  assert_equal "$(on_node n3 'find /tmp -name "shmcheck*"')" ''
}

@test "a rejection drains nothing here either" {
  run batch '-w n1 --mem=200 --shmcheck=300M' 'echo started'
  assert_failure
  assert_output --partial 'node n1 cannot hold'
}
