#!/bin/bash
# Runs a command as root, in a cgroup beneath which test clusters can limit memory.
set -eu
# shellcheck source=tests/harness/cgroups.bash
source "$(dirname "$0")/cgroups.bash"

((EUID == 0)) || exec sudo --preserve-env "$0" "$@"
if [[ $(cgroup_version) == v2 && $(own_cgroup "") != */runner ]]; then
  if [[ -d /run/systemd/system && -z ${IN_OWN_SCOPE:-} ]]; then
    exec systemd-run --quiet --scope -p Delegate=yes env IN_OWN_SCOPE=yes "$0" "$@"
  fi
  own=$(own_cgroups)
  mkdir -p "$own/runner"
  echo $$ >"$own/runner/cgroup.procs"
  delegate_controllers "$own"
fi
exec "$@"
