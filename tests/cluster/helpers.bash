# shellcheck shell=bash
# What every cluster test loads. After each test, no node may be drained or changed.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert
# shellcheck source=tests/harness/cluster.bash
source "$BATS_TEST_DIRNAME/../harness/cluster.bash"

# shellcheck disable=SC2034 # for the tests
MIB=$((1 << 20))
# Test nodes claim more CPUs than the machine has.
# shellcheck disable=SC2034
MPIRUN='mpirun.openmpi --bind-to none'

# A test file may define its own setup_file, and call this from it.
start_cluster() {
  cluster_up
  cluster_state >"$CLUSTER/first-state"
}
setup_file() { start_cluster; }
teardown_file() { cluster_down; }

# own_cluster: gives this test a cluster with the harness's variables as they are now.
own_cluster() {
  [[ -z ${OWNS_CLUSTER:-} ]] || cluster_down
  start_cluster
  OWNS_CLUSTER=yes
}

setup() {
  [[ -n ${CLUSTER:-} ]] || return 0
  site
  truncate -s 0 "$CLUSTER"/log/n[0-9]*.log
}

teardown() {
  as_root 'scancel --user=user; scancel --user=other'
  local idle=0 undo
  wait_idle 60 || idle=$?
  if [[ -e $BATS_TEST_TMPDIR/undo ]]; then
    mapfile -t undo < <(tac "$BATS_TEST_TMPDIR/undo")
    for command in "${undo[@]}"; do eval "$command"; done
  fi
  if [[ -z ${BATS_TEST_COMPLETED:-} ]] || ((idle != 0)); then
    tail -n 25 "$CLUSTER"/log/n[1-3].log
    as_root 'squeue; sinfo -R'
  fi
  ((idle == 0)) && eventually 20 is_unchanged || assert_unchanged || idle=1
  [[ -z ${OWNS_CLUSTER:-} ]] || cluster_down
  ((idle == 0))
}

# afterwards COMMAND...: runs in teardown, once all jobs have ended, last in first out.
afterwards() { echo "${*@Q}" >>"$BATS_TEST_TMPDIR/undo"; }

cluster_state() {
  local node
  for node in $(node_names); do
    echo "$node"
    on_node "$node" 'grep -v cgroup /proc/self/mounts
      ls -d /dev/shm/shmcheck* /tmp/shmcheck* /run/shmcheck/{job,shm,ended}.* 2>/dev/null
      grep -sE "^(room|reserved-).* [1-9]" /run/shmcheck/node; :'
  done
}
is_unchanged() { assert_unchanged >/dev/null; }
assert_unchanged() { cluster_state | diff "$CLUSTER/first-state" -; }

# submit FLAGS SCRIPT: prints the job's id. The script may hold #SBATCH lines.
submit() {
  local script
  script=$(mktemp "$CLUSTER/home/job.XXXXXX")
  printf '#!/bin/bash\n%s\n' "$2" >"$script"
  chmod 644 "$script"
  as_user "sbatch --parsable $1 ${script##*/}"
}

job_field() { as_root "scontrol -o show job $1" | head -n 1 | grep -oP "(^| )$2=\K[^ ]*"; }
job_output() { cat "$CLUSTER/home/slurm-$1.out"; }
job_has_ended() { [[ -z $(as_root "squeue -h -j $1") ]]; }
job_has_printed() { grep -qs "$2" "$CLUSTER/home/slurm-$1.out"; }

# await JOB: waits for its end, prints its output and fails if it did.
await() {
  eventually "${LIMIT:-60}" job_has_ended "$1" || return
  job_output "$1"
  [[ $(job_field "$1" JobState) == COMPLETED ]]
}
batch() {
  local job
  job=$(submit "$1" "$2") && await "$job"
}

# mpi_job FLAGS COMMAND: straight from srun, where Slurm has PMIx.
mpi_job() {
  if has_pmix; then as_user "srun --mpi=pmix $1 $2"; else batch "$1" "mpi-start $2"; fi
}
has_pmix() { as_user 'srun --mpi=list 2>&1' | grep pmix >/dev/null; }

# hold FLAGS [SCRIPT]: starts a job that stays until it is released, and prints its id.
hold() {
  local job
  job=$(submit "$1" "${2:-}
    echo holding; sleep 600") && eventually 30 job_has_printed "$job" holding && echo "$job"
}
release() { as_root "scancel $*" && eventually 30 job_has_ended "$(tr ' ' , <<<"$*")"; }

# without_notes: the output of the last `run`, less the plugin's and Slurm's own lines.
# shellcheck disable=SC2154 # bats sets it
without_notes() { grep -vE 'shmcheck: |^s(run|alloc): ' <<<"$output"; }

# within PERCENT EXPECTED ACTUAL
within() {
  echo "expected $2, got $3"
  (($3 * 100 >= $2 * (100 - $1) && $3 * 100 <= $2 * (100 + $1)))
}

# rpc_count TYPE...: how often slurmctld has been asked any of these.
rpc_count() {
  as_root sdiag | grep -E "^\s+REQUEST_($(tr ' ' '|' <<<"$*")) " | grep -oP 'count:\K[0-9]+' |
    awk '{ sum += $1 } END { print sum + 0 }'
}

# fill NODE PATH: takes every free byte of a file system until the test ends.
fill() {
  on_node "$1" "for size in 1M 4K; do dd if=/dev/zero of=$2/filler\$size bs=\$size conv=fsync; sync -f $2; done 2>/dev/null; :"
  afterwards on_node "$1" "rm $2/filler*"
}

# reboot_node NODE: all that a reboot does to jobs, /run and /dev/shm, with slurmd left down. The
# node's PID namespace holds nothing but this test's processes.
reboot_node() {
  stop_slurmd "$1"
  on_node "$1" 'kill -KILL $(pgrep -u user; pgrep -x slurmstepd) 2>/dev/null
    rm -rf /run/shmcheck /dev/shm/*; mount -o remount,size=64M /dev/shm'
}

ram_mib() { awk '/^MemTotal/ { print int($2 / 1024) }' /proc/meminfo; }
# For each of two ranks: 60% of the RAM in all, within what a test node can grant.
large_share_mib() { echo $(($(ram_mib) * 3 / 10 > 30000 ? 30000 : $(ram_mib) * 3 / 10)); }

node_log() { cat "$CLUSTER/log/$1.log"; }
has_logged() { grep -qE "$2" "$CLUSTER/log/$1.log"; }
shm_has_mib() { [[ $(shm_mib "$1") == "$2" ]]; }
shm_files() { on_node "$1" 'cd /dev/shm; find . -mindepth 1 ! -name "shmcheck.*" -printf "%P\n" | sort | xargs'; }
shm_mib() { on_node "$1" 'df -m --output=size /dev/shm' | tail -n 1 | tr -d ' '; }

# logged NODE FIELD: that field of the node's last decision.
logged() { node_log "$1" | grep 'shmcheck: job=.* verdict=' | tail -n 1 | grep -oP " $2=\K[^ ]*"; }

# cover NODE PATH MOUNT_ARGUMENTS: mounts over a path until the test ends.
cover() {
  on_node "$1" "mount $3 $2" && afterwards on_node "$1" "umount --lazy $2"
}

# An MPI that dies leaves its own files, which are not the plugin's to remove.
forget_mpi_files() {
  local node
  for node in $(node_names); do
    afterwards on_node "$node" 'find /dev/shm /tmp -mindepth 1 -maxdepth 1 -uid +4241 ! -name "shmcheck*" -exec rm -rf {} +'
  done
}

# Runs a command without the plugin, where it must fail, and then with it.
assert_runs_only_with_plugin() {
  forget_mpi_files
  wait_idle
  no_plugin
  run "$@"
  assert_failure
  wait_idle
  site
  run "$@"
  assert_success
}

# assert_runs_both_ways COMMAND...: without the plugin, and then with it and the site's $KEYS.
assert_runs_both_ways() {
  wait_idle
  no_plugin
  run -0 "$@"
  wait_idle
  site "${KEYS:-}"
  run -0 "$@"
}
