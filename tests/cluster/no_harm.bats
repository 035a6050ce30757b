#!/usr/bin/env bats
# What runs without the plugin runs the same with it.
load helpers

assert_same_with_plugin() {
  local expected keys
  wait_idle
  no_plugin
  expected=$("$@")
  [[ -n $expected ]]
  for keys in '' enforce=all private=yes; do
    [[ $keys != "${EXCEPT:-none}" ]] || continue
    site "$keys"
    run --separate-stderr "$@"
    assert_success
    assert_output "$expected"
  done
}

@test "a job without MPI keeps its input, output, status, descriptors and limits" {
  assert_same_with_plugin as_user 'echo in | srun -Q -w n3 bash -c "cat; ls /proc/self/fd; umask; ulimit -a; grep -E \"^(Sig[BI]|Cap)\" /proc/self/status; exit 7" 2>/dev/null; echo $?'
}

@test "--pty" {
  assert_same_with_plugin as_user 'script -qec "srun -Q -w n3 --pty sh -c \"test -t 0 && echo terminal\"" /dev/null </dev/null | grep -o terminal'
}

@test "--export=NONE" {
  assert_same_with_plugin batch '-w n3 -n2 --export=NONE' "${SLURM_PREFIX:-/usr}/bin/srun /bin/echo ran && $MPIRUN /mnt/bin/window 10 | grep -c ok"
}

@test "--bcast into /dev/shm" {
  forget_mpi_files
  EXCEPT=private=yes assert_same_with_plugin as_user 'srun -Q -w n3 --bcast=/dev/shm/sent.$$ /bin/echo arrived'
}

@test "bubblewrap, with the node's /dev and with its own" {
  for dev in '--dev-bind /dev /dev' '--dev /dev'; do
    assert_same_with_plugin batch '-w n3 -n2' "bwrap --bind / / $dev $MPIRUN window 10 | grep -c ok"
  done
}

@test "ranks that start on a node outside Slurm's steps" {
  # Stands in for ssh: it runs each request that appears in the home directory.
  enter n3 user 'for _ in {1..600}; do
      [[ -e stop ]] && break
      [[ -e request ]] && mv request taken && bash taken
      sleep 0.1
    done' >/dev/null 2>&1 &
  afterwards touch "$CLUSTER/home/stop"
  printf '#!/bin/bash\necho "${*:2}" >draft; mv draft request\n' >"$CLUSTER/home/agent"
  chmod 755 "$CLUSTER/home/agent"
  script="unset \${!SLURM_@}
    OMPI_MCA_plm_rsh_agent=\$PWD/agent PRTE_MCA_plm_ssh_agent=\$PWD/agent $MPIRUN -H n2:2,n3:2 window 1 2>&1 | grep -c ' ok$'"
  assert_same_with_plugin batch '-w n2,n3 --ntasks-per-node=2' "$script"
  site
  run -0 batch '-w n2,n3 --ntasks-per-node=2 --shmcheck=10M' "$script"
  assert_output 2
}

@test "a user's own backing directory wins: exported, set in the script, or by --mca" {
  as_user 'mkdir -p own'
  name=osc_sm_backing_directory
  run mpi_job "-w n3 -n2 --shmcheck=20M,store=disk --export=ALL,OMPI_MCA_$name=/mnt/home/own" 'window 10'
  assert_output --partial file=/mnt/home/own/
  run batch '-w n3 -n2 --shmcheck=20M,store=disk' "$MPIRUN --mca $name \$PWD/own window 10
    export OMPI_MCA_$name=\$PWD/own; mpi-start window 10"
  assert_equal "$(grep -c file=/mnt/home/own/ <<<"$output")" 2
}

@test "a user's own session directory stays, by TMPDIR or a rival variable" {
  as_user 'mkdir -p own'
  where='srun -Q -w n1 bash -c "echo \${OMPI_MCA_orte_tmpdir_base:-stays}"'
  assert_regex "$(as_user "$where")" ^/dev/shm/shmcheck
  assert_equal "$(as_user "TMPDIR=\$PWD/own $where")" stays
  export_rival='OMPI_MCA_orte_local_tmpdir_base=/mnt/home/own'
  assert_same_with_plugin batch "-w n1 -n2 --export=ALL,$export_rival" "$MPIRUN echo ran"
}

@test "a job submitted from a job inherits neither its option nor its paths" {
  for flags in '' --shmcheck=off; do
    run batch '-w n3 --shmcheck=20M,store=disk,sync' "sbatch --parsable -w n1 $flags --wrap 'env | grep -E \"^(SHMCHECK_STORE|OMPI_MCA_[oc])\"; :'"
    child=$(without_notes)
    parent=$((child - 1))
    run -0 await "$child"
    refute_output --regexp "shmcheck\.4242\.$parent\b|disk|coll_sync|backing"
  done
  assert_output ''
}

@test "an inner step with off drops what the plugin set" {
  count='env | grep -cE "^(SHMCHECK_|OMPI_MCA_o|HOME)"'
  run -0 batch '-w n3 --shmcheck=20M,store=disk' "srun bash -c '$count'; srun --shmcheck=off bash -c '$count'"
  assert_equal "$(without_notes)" $'9\n1'
}
