#!/usr/bin/env bats
# Memory and ranks for each way of booking a node of 2 x 10 x 2 CPUs and 64000 MiB, at 1600 MiB a CPU.
load helpers

# The plugin's view in the batch step, in an inner srun and under mpirun, and the command's.
assert_booking() {
  local flags=$1 ranks=$2 memory=$3
  local seen="$ranks ranks?, $memory MiB of memory"
  run batch "-x n1,n2 $flags --shmcheck=verbose" "echo inner; srun -n1 true; echo mpirun; $MPIRUN -np 1 printenv SHMCHECK_STORE"
  assert_success
  assert_line --index 0 --regexp "^(slurmstepd.*: )?shmcheck: n3: $seen;"
  assert_regex "${output#*inner}" "shmcheck: n3: $seen;"
  assert_regex "${output#*mpirun}" shm
  assert_equal "$(logged n3 ranks) $(logged n3 memory)" "$ranks ${memory}M"

  run as_user "shmcheck estimate --json $flags | jq -r '[.ranks, .memory_bytes, .store] | join(\" \")'"
  assert_output "$ranks $((memory * MIB)) $(logged n3 verdict)"
}

@test "-n1 -c8" { assert_booking '-n1 -c8' 1 12800; }
@test "-n1 -c8 --hint=nomultithread" { assert_booking '-n1 -c8 --hint=nomultithread' 1 12800; }
@test "-n1 --mem-per-cpu=1000 gets a whole core" { assert_booking '-n1 --mem-per-cpu=1000' 1 2000; }
@test "--mem=0" { assert_booking '--mem=0' 2 64000; }
@test "--exclusive" { assert_booking '--exclusive' 40 64000; }
@test "--exclusive --hint=nomultithread" { assert_booking '--exclusive --hint=nomultithread' 20 32000; }
@test "-N1 --exclusive --hint=nomultithread is one task" { assert_booking '-N1 --exclusive --hint=nomultithread' 1 32000; }
@test "--exclusive -c4" { assert_booking '--exclusive -c4' 10 64000; }
@test "--ntasks-per-node=3 -c3" { assert_booking '--ntasks-per-node=3 -c3' 3 16000; }

@test "srun by itself, where SLURM_HINT is missing" {
  as_user 'srun -w n3 -n1 -c8 --hint=nomultithread true'
  assert_equal "$(logged n3 ranks) $(logged n3 memory)" "1 12800M"
}

@test "uneven tasks: mpirun's one daemon counts as the job's ranks on its node" {
  run batch '-w n2,n3 -N2 -n5' "echo \$SLURM_TASKS_PER_NODE; $MPIRUN sleep 0.5"
  assert_success
  assert_line '3,2'
  assert_equal "$(logged n2 ranks) $(logged n2 memory)" "3 6400M"
  assert_equal "$(logged n3 ranks) $(logged n3 memory)" "2 3200M"
}

@test "uneven tasks: a small first step does not shrink the job's count" {
  run batch '-w n2,n3 -N2 -n5' 'srun -N1 -n1 -w n3 true'
  assert_success
  assert_equal "$(logged n3 ranks)" 2
}

# Open MPI 6's mpirun does this.
@test "a launcher that strips the job's layout from its environment" {
  launch='env -u SLURM_TASKS_PER_NODE -u SLURM_JOB_NODELIST srun -N1 -n1 --ntasks-per-node=1 -w n3 true'
  batch '-w n2,n3 -N2 -n5' "$launch"
  assert_equal "$(logged n3 ranks)" 2
  as_user "salloc -w n2,n3 -N2 -n5 bash -c '$launch; :'"
  assert_equal "$(logged n3 ranks)" 2
  as_user "salloc -w n2,n3 --ntasks-per-node=3 -c2 --hint=nomultithread --shmcheck $launch"
  assert_equal "$(logged n3 ranks)" 3
}

@test "the cgroup's limit counts where it is below the grant" {
  echo AllowedRAMSpace=50 >>"$CLUSTER/etc/cgroup.conf"
  afterwards restart_slurmd n3
  afterwards sed -i /AllowedRAMSpace/d "$CLUSTER/etc/cgroup.conf"
  restart_slurmd n3
  assert_equal "$(as_user 'srun -Q -w n3 --mem=1000 printenv SHMCHECK_BYTES')" $((500 * MIB))
  run as_user 'srun -w n3 --mem=1000 --shmcheck=700M,store=memory true'
  assert_failure
  assert_output --partial "the job's memory is 500 MiB"
  run batch '-w n3 --mem=1000' 'srun --mem=400 --shmcheck=300M true'
  assert_failure
  assert_output --partial "the job's memory is 200 MiB"
}
