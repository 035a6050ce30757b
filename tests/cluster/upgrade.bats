#!/usr/bin/env bats
# Running jobs whose state has format 1. The matrix starts them with the release that wrote it.
load helpers
load upgrade

# Rewrites a record with the keys of a fixture, in its order, as format 1 had them.
as_format_1='{ key = $1; sub(/^[^ ]* ?/, "") } FNR == NR { now[key] = $0; next }
  key == "shmcheck-state" || key == "end" { print key, $0; next }
  key == "store" { print key, (now[key] == "disk" ? 2 : now[key] == "private"); next }
  { print key, (key in now ? now[key] : key == "disk-directory" ? "" : 0) }'

@test "jobs in memory, on disk and in a private store run on, and leave nothing" {
  start_one_job_in_each_store
  cp "$ROOT"/tests/unit/state-v1/* "$CLUSTER/home"
  echo "$as_format_1" >"$CLUSTER/home/old.awk"
  on_node n2 'for record in /run/shmcheck/{job.*,node}; do
      awk -f old.awk $record $([[ $record == *node ]] && echo node || echo job.41) | sed "s/^end $/end/" >/run/old
      mv /run/old $record
    done'
  assert_they_run_on_and_leave_nothing
}
