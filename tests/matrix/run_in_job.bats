#!/usr/bin/env bats
# PrologFlags=RunInJob, of Slurm 24.05 and later, under which no SPANK epilog runs.
load ../cluster/helpers

setup_file() { SLURM_EXTRA=$'PrologFlags=RunInJob\nEpilog=/mnt/etc/epilog' start_cluster; }

@test "each store is released, so that an idle node takes the next job" {
  for flags in '' --shmcheck=private '--shmcheck=300M,store=disk' '--shmcheck=300M,store=disk'; do
    batch "-w n2 -n2 --no-requeue $flags" 'mpi-start window 100'
    wait_idle
    eventually 10 is_unchanged
  done
}

# Many times, since Slurm's own shutdown of the extern step races with it.
@test "leftovers are trimmed" {
  for round in {1..20}; do
    batch '-w n2 --mem=1G' "head -c 100M /dev/zero >/dev/shm/left$round"
    eventually 20 has_logged n2 "removed leftover '/dev/shm/left$round'"
  done
  refute_regex "$(node_log n2)" 'fault:|fatal:'
}
