#!/usr/bin/env bats
# Rolling the plugin out, switching it off, and what it does about jobs that missed their epilog.
load helpers

setup_file() { SLURM_EXTRA='PartitionName=trial Nodes=ALL' start_cluster; }

probe='bash -c "df -m --output=size /dev/shm | tail -n 1 | xargs; env | grep -cE \"^(SHMCHECK_|OMPI_MCA_o)\"; :"'

assert_left_alone() {
  run as_user "srun -Q -w n1 $1 $probe"
  assert_success
  assert_output $'64\n0'
}

@test "dry-run logs the decision and changes nothing" {
  site dry-run=yes private=yes
  assert_left_alone '--mem=200 --shmcheck=300M,store=memory,verbose'
  assert_equal "$(logged n1 verdict) $(logged n1 dry-run)" "rejected yes"
}

@test "dry-run counts what the site would gain" {
  site dry-run=yes
  counts() { on_node n2 'shmcheck node --json | jq -r "[.grown_jobs, .disk_jobs, .oversized_jobs] | @sh"'; }
  read -r grown disk oversized < <(counts)
  batch '-w n2' 'srun true; segment memfd 100 1'
  batch '-w n2 --mem=100 --shmcheck=200M' true
  assert_equal "$(counts)" "$((grown + 2)) $((disk + 1)) $((oversized + 1))"
  assert_regex "$(node_log n2)" 'store=- peak=100M'
}

@test "partitions limits the plugin to those named" {
  site partitions=other,trial
  assert_left_alone '--mem=200 --shmcheck=300M,store=memory'
  mpi_job '-p trial -w n1 -n2' 'window 100'
}

@test "share sets the guess" {
  site share=50
  as_user 'srun -w n1 --mem=1000 true'
  assert_equal "$(logged n1 guess)" 500M
}

@test "a bad site key switches the plugin off, and is logged" {
  site grwo=no
  assert_left_alone ''
  assert_regex "$(node_log n1)" "bad site key 'grwo=no'"
}

@test "the disable file stops new work, but not clean-up" {
  site place=no
  job=$(hold '-w n1')
  on_node n1 'touch /run/shmcheck/disabled'
  afterwards on_node n1 'rm /run/shmcheck/disabled'
  release "$job"
  assert_left_alone '--mem=200 --shmcheck=300M'
}

@test "slurmd's start releases a job that missed its epilog, and no running one" {
  ended=$(hold '-w n2 --shmcheck=10M,store=disk')
  running=$(hold '-w n2')
  no_plugin
  release "$ended"
  on_node n2 "test -e /run/shmcheck/job.$ended"
  site
  restart_slurmd n2
  run on_node n2 'ls /run/shmcheck /dev/shm /tmp'
  refute_output --regexp "\.$ended\b"
  assert_line "job.$running"
}

@test "a later job's epilog releases one that missed its own" {
  ended=$(hold '-w n2 --shmcheck=10M,store=disk')
  running=$(hold '-w n2')
  no_plugin
  release "$ended"
  site
  on_node n2 'touch -d "2 minutes ago" /run/shmcheck/job.*'
  batch '-w n2' true
  run on_node n2 'ls /run/shmcheck /dev/shm /tmp'
  refute_output --regexp "\.$ended\b"
  assert_line "job.$running"
}

@test "a slurmd that never loaded the plugin gets a warning, and later jobs clean up" {
  no_plugin
  restart_slurmd n2
  afterwards on_node n2 'shmcheck clean'
  afterwards restart_slurmd n2
  on_node n2 'rm -r /run/shmcheck'
  site
  first=$(submit '-w n2' true)
  await "$first"
  batch '-w n2' true
  assert_regex "$(node_log n2)" 'restart it'
  on_node n2 "test ! -e /run/shmcheck/job.$first"
}

@test "the plugin can be replaced under running jobs" {
  jobs=("$(hold '-w n1')" "$(hold '-w n1 --shmcheck=private')" "$(hold '-w n1 --shmcheck=10M,store=disk')")
  on_node n1 "install $PLUGIN /mnt/bin/newer.so"
  PLUGIN=/mnt/bin/newer.so site
  restart_slurmd n1
  as_user "srun --jobid=${jobs[1]} --overlap printenv SHMCHECK_STORE" | grep -x private
  release "${jobs[@]}"
  assert_unchanged
}

@test "removal by the manual's steps leaves the node as it was" {
  jobs=("$(hold '-w n1')" "$(hold '-w n1 --shmcheck=private')" "$(hold '-w n1 --shmcheck=10M,store=disk')")
  afterwards restart_slurmd n1
  afterwards site
  on_node n1 'mkdir -p /run/shmcheck && touch /run/shmcheck/disabled'
  no_plugin
  restart_slurmd n1
  release "${jobs[@]}"
  on_node n1 'shmcheck clean && rm -r /run/shmcheck'
  assert_unchanged
}
