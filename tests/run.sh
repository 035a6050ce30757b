#!/bin/bash
# Runs the unit test program and bats files, and counts their results: run.sh TEST...
# A skipped test counts as a failure. TAGS is a filter of bats's, such as '!pmix'.
set -euo pipefail

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

run_one() {
  local output
  output=$(mktemp "$1/XXXXXX")
  if [[ $2 == *.bats ]]; then
    bats --tap --timing --filter-tags "${TAGS:-!none}" "$2" >"$output" 2>&1 </dev/null
  else
    RC_PARAMS='seed=1 max_success=300' "$2" --gtest_color=no 2>&1 |
      sed -E '/^\[ (RUN|---)|^\[---|^$/d; s/^\[ +OK \]/ok/; s/^\[ +(FAILED|SKIPPED) +\] (.* ms\))/not ok \2/' >"$output"
    ((PIPESTATUS[0] == 0))
  fi || grep -q '^not ok' "$output" || echo "not ok $2 stopped early" >>"$output"
  printf '== %s\n%s\n' "$2" "$(<"$output")"
}
export -f run_one

# The tests mostly wait for Slurm, so several files run at once.
printf '%s\0' "$@" | xargs -0 -n 1 -P "${JOBS:-3}" bash -c 'run_one "$@"' - "$results"

cat "$results"/* | awk '
  /^not ok|^ok .*# skip/ { failed++; print; next }
  /^ok / { passed++ }
  END { printf "%d passed, %d failed\n", passed, failed; exit failed > 0 || passed == 0 }'
