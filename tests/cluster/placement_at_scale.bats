#!/usr/bin/env bats
# Many jobs on 24 nodes, of which 20 are too small.
# shellcheck disable=SC2154 # moving.bash sets too_big
load helpers
load moving

@test "100 srun, salloc and sbatch jobs all run, with no requeue and no failure" {
  # Each takes half a node, and two fit its disk.
  flags="-Q -c20 $too_big"
  LIMIT=240 run -0 as_user "note='echo \$SLURMD_NODENAME \${SLURM_RESTART_COUNT:-0} >>ran'
    for job in {1..100}; do
      case \$((job % 3)) in
        0) srun $flags sh -c \"\$note\" ;;
        1) salloc $flags srun sh -c \"\$note\" ;;
        2) sbatch $flags -o /dev/null --wrap \"\$note\" ;;
      esac 2>/dev/null || echo failed &
      ((job % 6)) || wait
    done; wait"
  wait_idle 60
  assert_output ''
  assert_equal "$(grep -cE '^n2[1-4] 0$' "$CLUSTER/home/ran")" 100
  refute_regex "$(cat "$CLUSTER"/log/n*.log)" 'verdict=(rejected|busy)'
}
