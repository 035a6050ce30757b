#!/usr/bin/env bats
# Mixed jobs of two users that overlap and leave files, under random cancels, kills and slurmd
# restarts. `make soak` runs 1,000 of them.
load helpers

job_flags=('' '' --shmcheck '--shmcheck=20M' '--shmcheck=30M,store=disk' '--shmcheck=private' '--shmcheck=huge,verbose'
  '--shmcheck=off' '--shmcheck=400M --no-requeue' '-N2 --shmcheck=per-rank=10M,private')

# leave SIZE: makes a file, whole or not at all, and checks for a while that it is still there.
leave() {
  echo "file=/dev/shm/$1.\$SLURM_JOB_ID; fallocate -l $1 \$file || exit
    [[ \$SHMCHECK_STORE == private ]] || echo \$file >>made.\$(hostname).\$USER
    for _ in 1 2 3 4 5 6; do sleep 0.15; [[ -s \$file ]] || echo \$file >>lost.\$USER; done"
}
# The smallest add up to less than 1 MiB, and so fit in any turn, as the others are whole MiB and
# the site's size is not.
scripts=('sleep 0.3' 'srun sleep 0.5' 'srun true; srun sleep 0.2' 'exit 3' 'sleep 2'
  'cd "${OMPI_MCA_orte_tmpdir_base:-/nowhere}" && mkdir -p a/b && head -c 1M /dev/zero >a/b/file; sleep 0.5'
  "$(leave 4K)" "$(leave 4K)" "$(leave 9M)" "$(leave 70M)" "$(leave 70M)")

setup_file() {
  NODES='n1:64:128 n2:64:512 n3:64:4096' cluster_up
  for node in n1 n2 n3; do on_node $node 'mount -o remount,size=66556K /dev/shm'; done
  cluster_state >"$CLUSTER/first-state"
}

queue_is_short() { (($(as_root 'squeue -h | wc -l') < 20)); }

# The node's PID namespace holds nothing but this test's processes.
kill_one() { on_node "$1" "pid=\$(pgrep $2 | tail -n 1); [[ -z \$pid ]] || kill -9 \$pid 2>/dev/null; :"; }

disturb() {
  local node=n$((RANDOM % 3 + 1))
  case $((RANDOM % 25)) in
    0 | 1 | 2) as_root "scancel $(($1 - RANDOM % 4 > 0 ? $1 - RANDOM % 4 : 1)) 2>/dev/null; :" ;;
    3 | 4 | 5) kill_one $node '-u user' ;;
    # Not slurmd's own child: Slurm drains a node whose epilog is killed.
    6 | 7) kill_one $node '-x -P 1 slurmstepd' ;;
    8) restart_slurmd $node ;;
  esac
}

@test "every mount, size, directory and reservation ends as it began, and only the overflow is lost" {
  RANDOM=${SOAK_SEED:-1}
  forget_mpi_files
  accounts=(user other)
  for ((count = 0; count < ${SOAK_JOBS:-60}; ++count)); do
    choice="--mem=$((100 + RANDOM % 200)) -w n$((RANDOM % 3 + 1)) ${job_flags[RANDOM % ${#job_flags[@]}]}"
    script=${scripts[RANDOM % ${#scripts[@]}]}
    account=${accounts[RANDOM % 2]}
    job=$(ACCOUNT=$account submit "$choice" "USER=$account; $script") || continue # it names a small node
    disturb "$job"
    # A job whose slurmstepd was killed can stay in the queue.
    if ((count % 30 == 29)); then
      eventually 5 queue_is_short || :
      as_root "squeue -h -o %A | awk '\$1 < $job - 25' | xargs -r scancel"
    fi
  done
  sleep 3
  as_root 'scancel --user=user; scancel --user=other'
  wait_idle 180
  # Jobs that end at the same moment each hold the other's files, until the next one ends.
  as_user 'srun -N3 true'
  wait_idle
  assert_unchanged

  assert_equal "$(cat "$CLUSTER"/home/lost.* 2>/dev/null)" ''
  for node in n1 n2 n3; do
    on_node $node "cat made.$node.* | grep /4K | xargs -r ls >/dev/null"
    # Sizes only add up, so a file of 9 MiB can have gone only if seven others were there first.
    if has_logged $node "removed leftover '/dev/shm/9M"; then
      (($(on_node $node 'du -sm /dev/shm | cut -f1') > 64 - 9))
    fi
  done
  admitted=$(cat "$CLUSTER"/log/n?.log | grep -cE 'verdict=(shm|private|disk)')
  removed=$(cat "$CLUSTER"/log/n?.log | grep -c 'removed leftover')
  echo "# $count jobs, $admitted admissions, $(cat "$CLUSTER"/home/made.* | wc -l) files left, $removed removed" >&3
  ((admitted > count / 2 && removed > 0))
}
