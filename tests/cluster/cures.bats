#!/usr/bin/env bats
# Each cure that is printed works when it is followed to the letter.
load helpers

# follow FLAGS LINE: FLAGS with those that end LINE in place of their namesakes, and with what the
# line says to drop.
follow() {
  local flags=" $1" flag pasted
  pasted=$(grep -oP '( --[a-z-]+=\S+)+$' <<<"$2") || fail "no flags to paste: $2"
  [[ $2 != *'drop any --mem-per-cpu'* ]] || flags=$(sed -E 's/ --mem-per-cpu=\S+//' <<<"$flags")
  [[ $2 != *'off any --nodelist'* ]] || flags=$(sed -E 's/ -w \S+//' <<<"$flags")
  for flag in $pasted; do
    [[ "$flags " != *" $flag "* ]] || fail "the job already had $flag"
    flags=$(sed -E "s/ ${flag%%=*}(=\S+| |$)/ /" <<<"$flags")" $flag"
  done
  echo "$flags"
}

last_advice() { grep -aE 'shmcheck: .* --[a-z-]+=\S+$' <<<"$output" | tail -n 1; }

# assert_cured FLAGS SCRIPT
assert_cured() {
  local cured
  forget_mpi_files
  run ! batch "$1" "$2"
  cured=$(follow "$1" "$(last_advice)")
  echo "$1 becomes$cured"
  run -0 batch "$cured" "${3:-$2}"
  assert_output --regexp '(^|[ '$'\n''])ok($|'$'\n'')'
}

@test "killed for memory with one window" { assert_cured '-w n3 -n4 --mem=601M' 'mpi-start window 150'; }
@test "killed for memory, with memory by the CPU" { assert_cured '-w n3 -n2 --mem-per-cpu=100' 'mpi-start window 100'; }
@test "killed for memory in the first of many windows" { assert_cured '-w n3 -n2 --mem=300' "$MPIRUN window -n 8 60"; }
@test "killed for memory in a tight fit" { assert_cured '-w n3 -n2 --mem=603M --shmcheck=600M' 'mpi-start window 300'; }
@test "a loader's worker is killed" { assert_cured '-w n3 --mem=200' '/usr/bin/python3 /mnt/bin/workers.py 4 100 0 | grep ok'; }
@test "a memfd is killed" { assert_cured '-w n3 --mem=200' 'segment memfd 700 0'; }
@test "refused by the store" { assert_cured '-w n1 -n2 --mem=200M --shmcheck=verbose' 'mpi-start window 300'; }
@test "refused at submission for store=memory" { assert_cured '-n2 --mem=100 --shmcheck=300M,store=memory' 'mpi-start window 150'; }
@test "refused at submission for the node that it names" { assert_cured '-w n1 -n2 --mem=200 --shmcheck=600M' 'mpi-start window 300'; }
@test "refused for store=disk, where memory would do" { assert_cured '-w n1 -n2 --shmcheck=300M,store=disk' 'mpi-start window 150'; }

# bats test_tags=mpich
@test "MPICH is sent to disk, and killed for memory" {
  assert_cured '-w n3 -n2 --mem=300 --shmcheck=400M' 'mpiexec.mpich window-mpich 200'
}

@test "too many ranks for any node" {
  NODES=n1:64:128:RealMemory=1000 own_cluster
  assert_cured '--ntasks-per-node=4 --mem=0 --shmcheck=per-rank=300M' 'mpi-start window 300'
}

@test "grow=no: rejected by a small node" {
  site grow=no
  assert_cured '-w n1 -n2 --shmcheck=600M' 'mpi-start window 300'
}

@test "grow=no: SIGBUS" {
  site grow=no
  assert_cured '-w n2 -n2' 'mpi-start window -f -n 4 12'
}

@test "grow=no: a guess is rejected" {
  site grow=no enforce=all
  assert_cured '-w n1 -n2' 'mpi-start window 1'
}

@test "a later step wants another store" {
  assert_cured '-w n3 -n2 --mem=200' 'srun --shmcheck=600M,store=auto true && echo ok' 'mpi-start window 300'
}

@test "the declaration after a measured run, and the way off the disk" {
  flags='-w n3 -n2 --mem=300 --shmcheck=verbose'
  run -0 batch "$flags" 'mpi-start window -s 1 100'
  run -0 batch "$(follow "$flags" "$(last_advice)")" 'mpi-start window 100'
  refute_output --partial shmcheck:

  flags='-w n3 -n2 --mem=100 --shmcheck=300M'
  run -0 batch "$flags" true
  run -0 batch "$(follow "$flags" "$(last_advice)")" 'mpi-start window 150'
  assert_output --regexp 'file=/dev/shm/.* ok$'
}
