#!/usr/bin/env bats
# Mixed jobs under random cancels, kills and slurmd restarts. `make soak` runs 1,000 of them.
load helpers

job_flags=('' '' --shmcheck '--shmcheck=20M' '--shmcheck=30M,store=disk' '--shmcheck=private' '--shmcheck=huge,verbose'
  '--shmcheck=off' '--shmcheck=400M --no-requeue' '-N2 --shmcheck=per-rank=10M,private')
scripts=('sleep 0.3' 'srun sleep 0.5' 'srun true; srun sleep 0.2' 'exit 3' 'sleep 2'
  'cd "${OMPI_MCA_orte_tmpdir_base:-.}"; mkdir -p a/b; head -c 1M /dev/zero >a/b/file; sleep 0.5')

queue_is_short() { (($(as_root 'squeue -h | wc -l') < 20)); }

# The node's PID namespace holds nothing but this test's processes.
kill_one() { on_node "$1" "pid=\$(pgrep $2 | tail -n 1); [[ -z \$pid ]] || kill -9 \$pid 2>/dev/null; :"; }

disturb() {
  local node=n$((RANDOM % 3 + 1))
  case $((RANDOM % 25)) in
    0 | 1 | 2) as_root "scancel $(($1 - RANDOM % 4 > 0 ? $1 - RANDOM % 4 : 1)) 2>/dev/null; :" ;;
    3 | 4 | 5) kill_one $node '-u user' ;;
    6 | 7) kill_one $node '-x slurmstepd' ;;
    8) restart_slurmd $node ;;
  esac
}

@test "every mount, size, directory and reservation ends as it began" {
  RANDOM=${SOAK_SEED:-1}
  for ((count = 0; count < ${SOAK_JOBS:-60}; ++count)); do
    choice="--mem=$((100 + RANDOM % 200)) -w n$((RANDOM % 3 + 1)) ${job_flags[RANDOM % ${#job_flags[@]}]}"
    script=${scripts[RANDOM % ${#scripts[@]}]}
    job=$(submit "$choice" "$script")
    disturb "$job"
    # A job whose slurmstepd was killed can stay in the queue.
    if ((count % 30 == 29)); then
      eventually 5 queue_is_short || :
      as_root "squeue -h -o %A | awk '\$1 < $job - 25' | xargs -r scancel"
    fi
  done
  sleep 3
  as_root 'scancel --user=user'
  wait_idle 180
  assert_unchanged
  admitted=$(cat "$CLUSTER"/log/n?.log | grep -cE 'verdict=(shm|private|disk)')
  echo "# $count jobs, $admitted admissions" >&3
  ((admitted > count / 2))
}
