#!/usr/bin/env bats
# Makes the README's table. Each scenario is a function that succeeds where the set-up copes. It
# gets the option to give, which is empty without the plugin.
load helpers

setup_file() { :; }

SCENARIOS=(
  'above_half_of_ram:A window above half of RAM runs'
  'above_memory:A declared window above `--mem` runs, on a node whose disk fits'
  'after_leftovers:Ended jobs pin no more than a stock `/dev/shm` holds'
  'staged_file:A file that one job stages in `/dev/shm` reaches the next'
  'full_tmp:`mpirun` starts with a full `/tmp`'
)

above_half_of_ram() {
  local each
  each=$(large_share_mib)
  [[ $STATIC ]] || on_node n1 'mount -o remount,size=50% /dev/shm'
  batch "-w n1 -n2 --mem=$((each * 2 + 500))" "$MPIRUN window -t $each"
}

above_memory() { batch "-N1 -n2 --mem=200 $1" "$MPIRUN window 150"; }

# The stock /dev/shm has 64 MiB here, so that the test needs little memory.
after_leftovers() {
  batch '-w n1 --mem=1G' 'head -c 300M /dev/zero >/dev/shm/left'
  wait_idle
  (($(on_node n1 'df -m --output=used /dev/shm' | tail -n 1) <= 64))
}

staged_file() { batch '-w n1' 'echo data >/dev/shm/staged' && batch '-w n1' 'grep data /dev/shm/staged'; }

# Last, since job_container/tmpfs may drain the node for it.
full_tmp() {
  fill n1 /tmp
  batch '-w n1 -n2 --no-requeue' "$MPIRUN window 10"
}

reset_node() {
  wait_idle
  on_node n1 "find /dev/shm /tmp -mindepth 1 -maxdepth 1 -uid 4242 -exec rm -rf {} +
    mount -o remount,size=${STATIC:-64M} /dev/shm"
}

# add_column OPTION: runs each scenario on a new cluster.
add_column() {
  local index verdict
  own_cluster
  as_user 'srun -N3 true' # a namespace plugin makes its mounts for the first job
  for index in "${!SCENARIOS[@]}"; do
    reset_node
    if "${SCENARIOS[index]%%:*}" "$1"; then verdict=yes; else verdict=no; fi
    rows[index]+=" $verdict |"
  done
  on_node n1 'rm /tmp/filler*'
  rm "$BATS_TEST_TMPDIR/undo"
}

@test "the README's comparison is what happens" {
  for index in "${!SCENARIOS[@]}"; do rows[index]="| ${SCENARIOS[index]#*:} |"; done
  STATIC=
  PLUGSTACK='' add_column ''
  PLUGSTACK='' STATIC=100% add_column ''
  PLUGSTACK='' SLURM_EXTRA=$(namespace_lines) add_column ''
  add_column --shmcheck=300M
  assert_equal "$(printf '%s\n' "${rows[@]}")" "$(grep -E '\| (yes|no) \|$' "$ROOT/README.md")"
}
