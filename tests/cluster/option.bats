#!/usr/bin/env bats
# --shmcheck at submission, and the library as Slurm loads it.
load helpers

@test "a bad item is refused by srun, sbatch, salloc and #SBATCH" {
  for command in 'srun --shmcheck=1G,bogus true' 'sbatch --shmcheck=1G,bogus --wrap true' \
    'salloc --shmcheck=1G,bogus true' "printf '#!/bin/sh\n#SBATCH --shmcheck=1G,bogus\n' | sbatch"; do
    run as_user "$command"
    assert_failure
    assert_output --regexp "bad --shmcheck item 'bogus'.*Accepted: SIZE, per-node=SIZE"
  done
  refute_regex "$(cat "$CLUSTER/log/slurmctld.log")" JobId=
}

@test "overflowing, huge and hostile values are refused as text" {
  run ! as_user 'srun --shmcheck=99999999999999999999999T true'
  assert_output --partial 'above the largest size'
  run ! as_user "srun --shmcheck=$(printf 'x%.0s' {1..9000}) true"
  assert_output --partial 'shorten it to 256'
  run ! as_user "srun --shmcheck=\$'%s%n\\e[2J../x' true"
  assert_output --partial "'%s%n?[2J../x'"
}

@test "case, spaces and units make no difference" {
  for value in 1536 1.5G ' Per-Node = 1.5 GiB , STORE=Memory ' 1610612736B; do
    as_user "srun -w n1 --shmcheck='$value' true"
    assert_equal "$(logged n1 declared)" 1536M
  done
}

@test "a bare option checks the guess, also under --export=NONE" {
  batch '-w n1 --mem=1000 --shmcheck --export=NONE' true
  assert_equal "$(logged n1 checked) $(logged n1 guess)" "yes 900M"
}

@test "off changes nothing" {
  probe='env | grep -E "^(SHMCHECK|SLURM_SHMCHECK|OMPI_MCA|PRTE_MCA|I_MPI_SHM)"; df -m /dev/shm; ls /dev/shm'
  no_plugin
  expected=$(batch '-w n1' "$probe; srun bash -c '$probe'")
  site enforce=all private=yes
  run batch '-w n1 --shmcheck=off' "$probe; srun bash -c '$probe'"
  assert_output "$expected"
}

@test "store=memory above the job's memory is refused before the queue" {
  flags='--mem=1G --ntasks-per-node=4 --shmcheck=per-rank=1G,store=memory'
  for command in "sbatch $flags --wrap true" "srun $flags true" "salloc $flags true"; do
    run ! as_user "$command"
    assert_output --regexp "no node can hold this job.*job's memory is 1024 MiB.*--mem=4556M$"
  done
}

@test "the library exports only the SPANK symbols" {
  run bash -c "nm -D --defined-only '$BUILD/shmcheck.so' | awk '{ print \$3 }' | grep -v ^slurm_spank_"
  assert_output $'plugin_name\nplugin_type\nplugin_version\nspank_plugin_version'
}

@test "it works as required too, and a rejection still drains nothing" {
  plugstack "required $PLUGIN place=no"
  mpi_job '-w n1 -n2' 'window 100'
  run batch '-w n1 --mem=100 --shmcheck=1G' 'echo started'
  assert_failure
  refute_line started
}
