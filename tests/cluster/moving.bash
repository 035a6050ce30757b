# shellcheck shell=bash
# 24 nodes, of which the 20 that Slurm prefers have too small a disk for $too_big.

# shellcheck disable=SC2034 # for the tests
too_big='--mem=200 --shmcheck=300M'
NODES=$(echo n{1..20}:64:32 n{21..24}:64:1024)

# Appends to a file of the job's own, which a restart does not truncate.
# shellcheck disable=SC2034
count_start='echo "$SLURM_JOB_NODELIST" >>starts.$SLURM_JOB_ID'

assert_started_once_on_fitting_nodes() {
  assert_regex "$(cat "$CLUSTER/home/starts.$1")" '^n(2[1-4]|\[2[1-4]([-,]2[1-4])*\])$'
}
