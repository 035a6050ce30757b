# shellcheck shell=bash
# Three jobs, one in each store, that began under format 1 of the node's state.

start_one_job_in_each_store() {
  local flags
  JOBS_IN_STORES=()
  for flags in '' --shmcheck=200M,store=disk --shmcheck=private; do
    JOBS_IN_STORES+=("$(hold "-w n2 -n2 $flags" "echo mine >\$SHMCHECK_DIR/note.\$SLURM_JOB_ID
      { until [[ -e go ]]; do sleep 0.1; done
        srun -n1 bash -c 'echo \$SHMCHECK_STORE \$(<\$SHMCHECK_DIR/note.\$SLURM_JOB_ID)'
        rm \$SHMCHECK_DIR/note.\$SLURM_JOB_ID; mpi-start window 100; } &")")
  done
}

assert_they_run_on_and_leave_nothing() {
  local stores=(shm disk private) index
  assert_equal "$(on_node n2 'head -qn1 /run/shmcheck/{job.*,node} | sort -u')" 'shmcheck-state 1'
  site
  restart_slurmd n2
  run -0 on_node n2 'shmcheck node --json | jq -r "[.jobs[].store] | join(\" \")"'
  assert_output "${stores[*]}"
  batch '-w n2' true
  touch "$CLUSTER/home/go"
  for index in 0 1 2; do
    eventually 60 job_has_printed "${JOBS_IN_STORES[index]}" ' ok$'
    job_has_printed "${JOBS_IN_STORES[index]}" "^${stores[index]} mine"
  done
  release "${JOBS_IN_STORES[@]}"
  eventually 10 is_unchanged
  assert_equal "$(shm_files n2)" ''
  refute_regex "$(node_log n2)" 'corrupt'
}
