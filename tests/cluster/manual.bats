#!/usr/bin/env bats
# The commands in the manual, as they are written there.
load helpers

shell_blocks() { sed -n '/^ *```sh$/,/^ *```$/p' | grep -v '```'; }

setup_file() {
  start_cluster
  printf '#!/bin/sh\n#SBATCH --ntasks-per-node=2\n#SBATCH --mem=5G\n' >"$CLUSTER/home/job.sh"
  printf '#!/bin/sh\nexec window -s 1 10\n' | install /dev/stdin "$CLUSTER/home/program"
  echo 'MaxMemSize 5000' >"$CLUSTER/home/param.txt"
}

# bats test_tags=pmix
@test "the README's Use, and the page for users" {
  commands=$({ sed -n '/^## Use/,$p' "$ROOT/README.md" && cat "$ROOT/docs/users.md"; } | shell_blocks)
  run -0 as_user "set -e; $commands"
  assert_output --regexp 'next time declare --shmcheck=2[0-9]M'
  wait_idle
  refute_regex "$(cat "$CLUSTER"/log/n?.log)" 'verdict=rejected|fault:'
}

@test "the Gadget-4 recipe prints what the page shows" {
  session=$(sed -n '/^```console$/,/^```$/p' "$ROOT/docs/users.md" | grep -v '```')
  run -0 as_user "SLURM_CONF=/nowhere $(head -n 1 <<<"$session" | cut -c3-)"
  assert_output "$(tail -n +2 <<<"$session")"
}

@test "the page for admins" {
  afterwards restart_slurmd n1
  afterwards site
  cover n1 /usr/local '-t tmpfs local'
  on_node n1 'mkdir -p /usr/local/share/shmcheck; cat >/usr/local/share/shmcheck/plugstack.conf' \
    < <(sed "s| shmcheck.so| $PLUGIN|" "$ROOT/etc/plugstack.conf")
  no_plugin
  mapfile -t commands < <(shell_blocks <"$ROOT/docs/admins.md" | sed 's/^ *//')
  for command in "${commands[@]}"; do
    if [[ $command == 'systemctl restart slurmd' ]]; then restart_slurmd n1; else on_node n1 "$command"; fi
  done
  assert_regex "$(cat "$CLUSTER/etc/plugstack.conf")" 'shmcheck.so dry-run=yes$'
  assert_regex "$(cat "$CLUSTER/home/shmcheck.prom")" shmcheck_jobs
  on_node n1 'test ! -e /run/shmcheck'
}
