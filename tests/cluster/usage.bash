# shellcheck shell=bash
# The plugin's peak against an independent measurement.

# assert_peak_is_true FLAGS SCRIPT: the script prints "ok" once it holds its memory, and then holds it
# for three seconds. Meanwhile the shares that its processes have of shared pages are added up.
# shellcheck disable=SC2154 # bats sets $output
assert_peak_is_true() {
  local job measured
  job=$(submit "-w n3 -n2 --shmcheck=verbose $1" "$2")
  eventually 60 job_has_printed "$job" 'ok$'
  sleep 0.7
  measured=$(on_node n3 'for pid in $(pgrep -u user); do cat /proc/$pid/smaps_rollup; done 2>/dev/null' |
    awk '/^Pss_Shmem/ { sum += $2 } END { print int(sum / 1024) }')
  run -0 await "$job"
  ((measured >= 390))
  within 5 "$measured" "$(grep -oP 'n3: peak \K[0-9]+(?=[0-9.]* MiB of shared memory)' <<<"$output")"
  within 5 "$measured" "$(grep -oP 'next time declare --shmcheck=\K[0-9]+' <<<"$output")"
  within 5 "$measured" "$(node_log n3 | grep -oP "job=$job uid=4242 node=n3 store=shm peak=\K[0-9]+")"
  echo "# measured $measured MiB; $(grep -o 'peak [0-9.]* MiB' <<<"$output")" >&3
}

# shellcheck disable=SC2154 # bats sets it
count() { grep -c "$1" <<<"$output"; }
