#!/usr/bin/env bats
# Open MPI's session directory moves, and a window path is set, only where the job needs it. With
# --mem=1G, n3's /tmp holds more than the job's memory and n1's does not.
load helpers

session_of() { as_user "$1 srun -Q -w $2 --mem=1G ${3:-} bash -c 'echo \${OMPI_MCA_orte_tmpdir_base:-stays}'"; }

@test "a container with its own /tmp" {
  for node in n3 n1; do
    assert_runs_both_ways batch "-w $node -n2 --mem=1G" "bwrap --dev-bind / / --tmpfs /tmp $MPIRUN window 10"
  done
}

@test "a script, or another job's Epilog, deletes the user's files in /tmp" {
  assert_runs_both_ways batch '-w n3 -n2 --mem=1G' "find /tmp -mindepth 1 -user user -delete 2>/dev/null; $MPIRUN window 10"
}

@test "a checked job in memory survives the loss of its directory" {
  as_user 'mkdir -p own'
  for lose in 'rm -rf /dev/shm/*;' 'bwrap --bind / / --dev /dev'; do
    no_plugin
    batch '-w n3 -n2 --export=ALL,TMPDIR=/mnt/home/own' "$lose $MPIRUN window 1"
    site
    run -0 batch '-w n3 -n2 --export=ALL,TMPDIR=/mnt/home/own --shmcheck=10M' "env | grep ^[OI].*MPI_; $lose $MPIRUN window 1"
    refute_output --regexp 'backing_directory|I_MPI_SHM|tmpdir_base'
  done
}

@test "a job that did not ask gets no link, no directory and no path, whoever shares the node" {
  hold '-w n3 --mem=4G'
  for keys in '' enforce=all; do
    site $keys
    run -0 as_user 'srun -Q -w n3 -n2 --mem=300 bash -c "env; find /tmp /dev/shm -name \"shmcheck*\" ! -path \"/dev/shm/*\" -o -type l; :" 2>/dev/null'
    refute_line --regexp '^(OMPI_MCA_o|PRTE_MCA_prte|I_MPI_SHM|/)'
  done
}

@test "it moves from a /tmp that holds less than the job's memory, to a directory that goes with the job" {
  assert_regex "$(session_of '' n1)" '^/dev/shm/shmcheck\.4242\.[0-9]+$'
  assert_equal "$(session_of '' n3)" stays
  site grow=no
  assert_equal "$(session_of '' n1)" stays
}

# bats test_tags=preload
@test "noexec on /dev/shm, and mpirun --preload-binary" {
  for node in n1 n2; do
    on_node $node 'mount -o remount,noexec /dev/shm'
    afterwards on_node $node 'mount -o remount,exec /dev/shm'
  done
  as_user 'cp /bin/echo preloaded'
  assert_runs_both_ways batch '-w n1,n2 --ntasks-per-node=1 --mem=1G' "$MPIRUN --preload-binary ./preloaded ran"
  assert_equal "$(session_of '' n1)" stays
}

@test "under RemoveIPC it stays out of the node's /dev/shm, unless /tmp is full" {
  on_node n1 'mkdir -p /run/systemd/logind.conf.d; printf "[Login]\nRemoveIPC=yes\n" >/run/systemd/logind.conf.d/zz.conf'
  afterwards on_node n1 'rm -r /run/systemd'
  assert_equal "$(session_of '' n1)" stays
  assert_regex "$(session_of '' n1 --shmcheck=private)" ^/dev/shm/
  fill n1 /tmp
  assert_regex "$(session_of '' n1)" ^/dev/shm/
}

@test "a TaskProlog's TMPDIR wins, the site's or the user's" {
  where="$MPIRUN bash -c 'ls -d \$PMIX_SERVER_TMPDIR'"
  printf '#!/bin/sh\necho export TMPDIR=/mnt/home\n' | install /dev/stdin "$CLUSTER/bin/own-prolog"
  assert_equal "$(session_of '' n1 --task-prolog=/mnt/bin/own-prolog)" stays
  SLURM_EXTRA=TaskProlog=/mnt/etc/task-prolog own_cluster
  site_script task-prolog 'name=TMP; echo "export ${name}DIR=/mnt/home"'
  assert_runs_both_ways batch '-w n1 --mem=1G' "$where"
  assert_line --regexp ^/mnt/home/
}

@test "any parameter of the user's that places it wins: exported, in the script, by --mca or in a file" {
  for name in {OMPI_MCA_orte,PRTE_MCA_prte}_{,local_,remote_}tmpdir_base; do
    assert_regex "$(session_of "$name=/mnt/home" n1)" '^(stays|/mnt/home)$'
  done
  remote='orte_remote_tmpdir_base'
  assert_runs_both_ways batch '-w n1,n2 --ntasks-per-node=1' "export OMPI_MCA_$remote=/tmp; $MPIRUN true"
  assert_runs_both_ways as_user "salloc -w n1,n2 $MPIRUN --mca $remote /tmp true"
  afterwards rm -r "$CLUSTER/home/.openmpi"
  as_user "mkdir .openmpi; echo '$remote = /tmp' >.openmpi/mca-params.conf"
  assert_runs_both_ways batch '-w n1,n2 --ntasks-per-node=1' "$MPIRUN true"
}

@test "a TMPDIR that the script sets wins" {
  assert_runs_both_ways batch '-w n1' "export TMPDIR=/mnt/home; $MPIRUN bash -c 'ls -d \$PMIX_SERVER_TMPDIR'"
  assert_line --regexp ^/mnt/home/
}

@test "the disable file on the login node stops refusals there" {
  flags='--hold --mem=100 --shmcheck=1G,store=memory'
  run ! submit "$flags" true
  as_root 'mkdir -p /run/shmcheck && touch /run/shmcheck/disabled && shmcheck node >/dev/null; :'
  afterwards as_root 'rm -r /run/shmcheck'
  submit "$flags" true
  no_plugin
  submit '--hold --mem=100' true
}
