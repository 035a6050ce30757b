#!/bin/bash
# One MPI job on a real Slurm cluster in namespaces: without the plugin, then with it.
set -eu
# shellcheck source=tests/harness/cluster.bash
source "$(dirname "$0")/harness/cluster.bash"

show() { printf '$ %s\n' "$1" && as_user "$1 2>&1"; }
job='salloc --quiet -n 2 mpirun.openmpi window 100'

trap cluster_down EXIT
NODES=n1:64:128 cluster_up
echo "Node n1 has a /dev/shm of 64 MiB. Two ranks each ask for a window of 100 MiB."

printf '\n=== Without shmcheck\n'
no_plugin
# Open MPI sometimes loses its message when a rank aborts.
for _ in 1 2 3 4 5; do
  if output=$(show "$job"); then
    echo "the job was expected to fail without the plugin" >&2
    exit 1
  fi
  [[ $output != *'Space Requested'* ]] || break
done
echo "$output"

printf '\n=== With shmcheck\n'
wait_idle
site
show "$job"
wait_idle
printf '\n=== The log, and the node afterwards\n'
grep -o 'shmcheck: .*' "$CLUSTER/log/n1.log"
on_node n1 'df -h /dev/shm'
