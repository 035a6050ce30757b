# shellcheck shell=bash
# A cgroup for each node, beneath the caller's own. $CLUSTER/cgroups lists their parents.

cgroup_version() {
  if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then echo v2; else echo v1; fi
}

own_cgroup() { awk -F: -v name="$1" '$2 == name { print $3 }' /proc/self/cgroup; }

# On v2 only a cgroup without processes hands controllers down. as-root.sh arranges for one, with
# the tests in its child "runner".
own_cgroups() {
  if [[ $(cgroup_version) == v2 ]]; then
    local own
    own=$(own_cgroup "")
    echo "/sys/fs/cgroup${own%/runner}"
  else
    echo "/sys/fs/cgroup/memory$(own_cgroup memory)"
    echo "/sys/fs/cgroup/freezer$(own_cgroup freezer)"
  fi
}

delegate_controllers() {
  sed -E 's/[a-z_]+/+&/g' "$1/cgroup.controllers" >"$1/cgroup.subtree_control"
}

make_cgroups() {
  local own parent node
  for own in $(own_cgroups); do
    parent=$own/${CLUSTER##*/}
    mkdir "$parent"
    echo "$parent" >>"$CLUSTER/cgroups"
    [[ $(cgroup_version) == v1 ]] || delegate_controllers "$parent"
    for node in $(node_names); do mkdir "$parent/$node"; done
  done
}

remove_cgroup_tree() { find "$1" -depth -type d -exec rmdir {} + 2>/dev/null; }

remove_cgroups() {
  local parent
  while read -r parent; do
    eventually 20 remove_cgroup_tree "$parent"
  done <"$CLUSTER/cgroups"
}
