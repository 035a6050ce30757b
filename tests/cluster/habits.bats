#!/usr/bin/env bats
# Each launcher under each habit of a site or a user: whatever passes with no plugin passes with it.
# Each habit meets two launchers here, and all of them with HABITS=all, as in the matrix.
load helpers

declare -gA launchers=(
  [pmix]='srun --mpi=pmix $WRAP window 1'
  [pmi2]='srun --mpi=pmi2 $WRAP window-mpich 1'
  [mpirun]="\$WRAP $MPIRUN window 1"
  [mpiexec]='$WRAP mpiexec.mpich window-mpich 1'
  [python]='$WRAP /usr/bin/python3 /mnt/bin/workers.py 2 1 0'
)
others=(pmix pmi2 mpiexec python)

# try_habit WRAP BEFORE [KEYS]. n1's /tmp holds less than the job's memory, and n3's more.
try_habit() {
  local chosen=(mpirun "${others[BATS_TEST_NUMBER % 4]}") places=(n1 n3) launcher place script passed=0
  if [[ ${HABITS:-} == all ]]; then chosen=(mpirun "${others[@]}") places+=('n1,n3' 'n2,n3 --shmcheck=10M'); fi
  forget_mpi_files
  for launcher in "${chosen[@]}"; do
    for place in "${places[@]}"; do
      # This MPICH can hang as it finalizes over several nodes, with or without the plugin.
      [[ $place != *,* || ${launchers[$launcher]} != *mpich* ]] || continue
      script="WRAP='$1'; $2"$'\n'"timeout 20 bash -c \"WRAP='\$WRAP'; \"'${launchers[$launcher]}' | grep 'ok\$'"
      no_plugin
      batch "--ntasks-per-node=2 --mem=1G -w ${place% *}" "$script" >/dev/null || continue
      site "${3:-}"
      batch "--ntasks-per-node=2 --mem=1G -w $place" "$script" || fail "$launcher on $place fails only with the plugin"
      ((++passed))
    done
  done
  ((passed >= 2))
}

@test "a container with its own /tmp" { try_habit 'bwrap --dev-bind / / --tmpfs /tmp' ''; }
@test "a container with its own /dev/shm" { try_habit 'bwrap --dev-bind / / --tmpfs /dev/shm' ''; }
@test "a container with both" { try_habit 'bwrap --dev-bind / / --tmpfs /tmp --tmpfs /dev/shm' ''; }
@test "grow=no" { try_habit '' '' grow=no; }
@test "enforce=all" { try_habit '' '' enforce=all; }

@test "a tidying script" {
  try_habit '' 'srun --ntasks-per-node=1 find /tmp /dev/shm -mindepth 1 -maxdepth 1 -user user ! -name "spmix*" -exec rm -rf {} +'
}

@test "a wiping Epilog, which another job runs meanwhile" {
  SLURM_EXTRA=Epilog=/mnt/etc/epilog own_cluster
  site_script epilog 'find /tmp /dev/shm -mindepth 1 -maxdepth 1 -user "$SLURM_JOB_USER" -exec rm -rf {} +; :'
  try_habit '' 'other=$(sbatch --parsable -o /dev/null -w $SLURM_JOB_NODELIST --mem=10 --wrap true)
    for _ in {1..100}; do [[ -n $(squeue -h -j $other) ]] || break; sleep 0.1; done'
}

@test "a TaskProlog's TMPDIR" {
  SLURM_EXTRA=TaskProlog=/mnt/etc/task-prolog own_cluster
  site_script task-prolog 'echo export TMPDIR=/var/spool/disk'
  try_habit '' ''
}

@test "noexec" {
  for node in n1 n2 n3; do
    on_node $node 'mount -o remount,noexec /dev/shm'
    afterwards on_node $node 'mount -o remount,exec /dev/shm'
  done
  try_habit '' ''
}

@test "a large neighbour" {
  ACCOUNT=other hold '-N3 --mem=20G' 'srun sleep 600 &'
  try_habit '' ''
}
