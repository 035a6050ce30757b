#!/usr/bin/env bats
# `estimate` and `nodes` with a slurm.conf and no controller.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

setup() {
  PATH=$(realpath "${BUILD:-build}"):$PATH
  cd "$BATS_TEST_TMPDIR" || return
  export SLURM_CONF=$PWD/slurm.conf
}

# site LINE...: nodes of 2 x 10 x 2 CPUs and 64000 MiB by default, at 1600 MiB a CPU.
site() {
  printf '%s\n' SelectType=select/cons_tres SelectTypeParameters=CR_Core_Memory DefMemPerCPU=1600 \
    'NodeName=DEFAULT CoresPerSocket=10 ThreadsPerCore=2' 'PartitionName=p Nodes=ALL Default=YES' "$@" >slurm.conf
}
node='NodeName=n1 Sockets=2 RealMemory=64000'

# assert_books "RANKS MIB CERTAIN" FLAGS...
assert_books() {
  run --separate-stderr shmcheck estimate --json "${@:2}"
  assert_equal "$(jq -r '[.ranks, .memory_bytes / 1048576, .booking_certain] | join(" ")' <<<"$output")" "$1"
}

@test "the answer names its source" {
  site "$node"
  run -0 shmcheck estimate -n4
  assert_line "The booking comes from $SLURM_CONF, without a controller."
  run -0 shmcheck nodes -n4 --json
  assert_line '  "source": "slurm.conf",'
}

@test "what a node keeps back counts for estimate and nodes alike" {
  site "$node CoreSpecCount=2 MemSpecLimit=4000"
  assert_books '36 57600 true' --exclusive
  assert_books '2 60000 true' --mem=0
  echo 'NodeName=n1 CoresPerSocket=10 CPUEfctv=36 CPUTot=40 RealMemory=64000 Sockets=2 MemSpecLimit=4000 ThreadsPerCore=2' >nodes.txt
  for source in --offline --from=nodes.txt; do
    run -0 shmcheck nodes --json --exclusive --mem=0 $source
    assert_line '      "ranks": 36,'
    assert_line "      \"memory_bytes\": $((60000 << 20)),"
  done
}

@test "MaxMemPerNode, memory for each GPU, and --tres-per-task" {
  site "$node Gres=gpu:4" MaxMemPerNode=30000 DefMemPerGPU=5000
  run -1 shmcheck estimate --mem=40000
  assert_output --partial 'MaxMemPerNode is 30000 MiB'
  assert_books '1 10000 false' -n1 --gres=gpu:2
  run -0 shmcheck estimate -n2 --tres-per-task=cpu=4 --json
  assert_line "  \"memory_bytes\": $((12800 << 20)),"
}

@test "a site that may rewrite jobs leaves the answer uncertain, by name" {
  site "$node" JobSubmitPlugins=lua
  assert_books '4 6400 false' -n4
  run -0 shmcheck estimate -n4
  assert_line '  - JobSubmitPlugins=lua, which may change the request'
}

@test "slurm.conf reads as Slurm's own parser has it" {
  printf 'NodeName=r[1-2][01-04] Pro\\\ncs=20 Real\\\nMemory=50000 Feature=small\n' >mixed.conf
  site ClusterName=MiXed 'Include %c.conf' "$node" 'NodeSet=small Feature=small' 'PartitionName=s Nodes=small'
  assert_books '20 32000 true' -p s --exclusive
  assert_books '2 50000 true' -w r203 --mem=0
  run -0 shmcheck nodes -p s
  assert_line --regexp ' r\[101-104,201-204\]$'
}

@test "a node without RealMemory has Slurm's 1 MiB" {
  site 'NodeName=n1 Sockets=2'
  run -1 shmcheck estimate -n4
  assert_line --partial "node 'n1' has no RealMemory"
  assert_line --partial "more than the node's 1 MiB of memory"
}

@test "includes count to a depth of 16" {
  site 'Include 1'
  for level in {1..16}; do echo "Include $((level + 1))" >"$level"; done
  echo "$node" >./17
  run -2 shmcheck estimate -n4
  assert_output --partial 'Include is limited to a depth of 16'
  mv 17 16
  assert_books '4 6400 true' -n4
}

@test "what is past a limit is refused by name, in one short line" {
  site 'Include slurm.conf' 'Include slurm.conf' 'Include slurm.conf'
  run -2 timeout 10 shmcheck estimate -n4
  assert_output --partial "'slurm.conf' includes itself"
  site 'NodeName=n[1-200000]'
  run -2 timeout 10 shmcheck estimate -n4
  assert_output --partial 'at most 100000 hosts'
  site "$node"
  long=$(printf 'x%.0s' {1..5000})
  for flag in "--partition=$long" "--nodelist=$long" "--$long" "--mem=$long" '--exclude=n[1-200000]'; do
    run -2 timeout 10 shmcheck estimate "$flag"
    ((${#output} < 250))
  done
}
