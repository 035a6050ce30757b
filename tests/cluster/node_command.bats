#!/usr/bin/env bats
# shmcheck node and shmcheck clean.
load helpers

@test "node shows reservations by job, and space that no job accounts for" {
  on_node n2 'head -c 5M /dev/zero >/dev/shm/stray'
  afterwards on_node n2 'rm /dev/shm/stray'
  job=$(hold '-w n2 --mem=100 --shmcheck=200M' 'head -c 3M /dev/zero >/dev/shm/own')
  forget_mpi_files
  run -0 on_node n2 'shmcheck node'
  assert_line --regexp "^/dev/shm .* site's size 64 MiB; 5 MiB belongs to no job"
  assert_line --regexp "^ *$job +4242 +disk .* 219 MiB$"
  run on_node n2 'shmcheck node --json | jq -c "[.jobs[0].job, .shm.site_size_bytes, .disk.tmp_disk_bytes]"'
  assert_output "[$job,$((64 * MIB)),$((512 * MIB))]"
}

@test "the metrics count jobs, and pass promtool" {
  site place=no
  as_user 'srun -w n1 true; srun -w n1 --mem=10 --shmcheck=20M true; ! srun -w n1 --mem=10 --shmcheck=1G true'
  mpi_job '-w n1 -n2' 'window -s 1 50'
  job=$(hold '-w n1' 'head -c 7M /dev/zero >/dev/shm/own')
  forget_mpi_files
  run -0 on_node n1 'shmcheck node --prometheus'
  for figure in used peak; do
    within 5 $((7 * MIB)) "$(grep -oP "^shmcheck_job_${figure}_bytes\{jobid=\"$job\",uid=\"4242\"\} \K.*" <<<"$output")"
    within 5 $((7 * MIB)) "$(on_node n1 "shmcheck node --json | jq .jobs[0].${figure}_bytes")"
  done
  assert_line 'shmcheck_oversized_jobs_total 1'
  assert_line 'shmcheck_faults_total 0'
  assert_line 'shmcheck_grown_jobs_total 3'
  assert_line 'shmcheck_disk_jobs_total 1'
  assert_line 'shmcheck_rejected_jobs_total 1'
  promtool check metrics <<<"$output"
}

@test "a user is told to run node and clean as root" {
  for command in node clean; do
    run -3 enter n1 user "shmcheck $command"
    assert_output --partial 'run as root'
  done
}

@test "clean releases ended jobs, and touches no running job or foreign file" {
  ended=("$(hold '-w n2 --shmcheck=10M,store=disk')" "$(hold '-w n2 --shmcheck=private')" "$(hold '-w n2 --mem=9000')")
  running=$(hold '-w n2 --mem=300 --shmcheck=10M' 'touch $SHMCHECK_DIR/window')
  no_plugin
  release "${ended[@]}"
  site
  foreign='/tmp/shmcheck.4242.900 /tmp/shmcheck.notes /dev/shm/shmcheck.7.901'
  on_node n2 "install -d -o user $foreign"
  afterwards on_node n2 "rmdir $foreign"

  run -0 on_node n2 'SQUEUE_USERS=root shmcheck clean --json | jq -c "[.released_jobs, .unfinished_jobs]"'
  assert_output "[[${ended[0]},${ended[1]},${ended[2]}],[$running]]"
  on_node n2 "ls -d $foreign /dev/shm/shmcheck.4242.$running/window"
  (($(shm_mib n2) > 315 && $(shm_mib n2) < 400))
}

@test "clean releases nothing when it cannot ask the controller" {
  job=$(hold '-w n2')
  on_node n2 'mkdir -p /run/broken; ln -sf /bin/false /run/broken/squeue'
  run -3 on_node n2 'PATH=/run/broken:$PATH shmcheck clean'
  on_node n2 "test -e /run/shmcheck/job.$job"
}
