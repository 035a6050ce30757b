# shellcheck shell=bash
# A real Slurm cluster in namespaces of its own. Source this as root.
#
# Before cluster_up, these may be set:
#   NODES       "NAME:SHM:DISK[:KEY=VALUE] ...", each node's /dev/shm and /tmp in MiB
#   NODE_SHAPE  what slurm.conf says of every node
#   SLURM_EXTRA further slurm.conf lines; a later line beats an earlier one
#   SLURMD_PARAMETERS  further SlurmdParameters
#   TMP_DISK    "unset" leaves TmpDisk at 0
#   TWIN        a node whose host also runs the slurmd of a node named "twin"
#   SLURM_PREFIX  where Slurm is installed, if not in /usr
#   PLUGSTACK   the text of plugstack.conf when slurmd starts
#
# $CLUSTER is the cluster's directory. Inside, it is /mnt, and the user works in /mnt/home.

HARNESS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ROOT=$(dirname "$(dirname "$HARNESS")")
BUILD=$(cd "$ROOT" && realpath "${BUILD:-build}")
PLUGIN=${PLUGIN:-/mnt/bin/shmcheck.so}
export SLURM_PATH=${SLURM_PREFIX:-/usr}/sbin:${SLURM_PREFIX:-/usr}/bin:/usr/sbin:/usr/bin:/sbin:/bin
SLOWDOWN=${SLOWDOWN:-1} # stretches every time limit, for an emulated machine

# shellcheck source=tests/harness/config.bash
source "$HARNESS/config.bash"
# shellcheck source=tests/harness/cgroups.bash
source "$HARNESS/cgroups.bash"

# eventually SECONDS COMMAND...
eventually() {
  local deadline=$((SECONDS + $1 * SLOWDOWN)) pause=2
  until "${@:2}"; do
    if ((SECONDS > deadline)); then
      echo "still false after $1 s: ${*:2}" >&2
      return 1
    fi
    # Ever more slowly, since asking costs more CPU than the cluster does.
    sleep "$((pause = pause < 30 ? pause + 3 : 30))e-2"
  done
}

cluster_up() {
  NODES=${NODES:-n1:64:128 n2:64:512 n3:512:4096}
  CLUSTER=$(mktemp -d /var/tmp/shmcheck-cluster.XXXXXX)
  export CLUSTER NODES TWIN
  mkdir "$CLUSTER"/{bin,etc,home,log,state,nodes}
  chmod 755 "$CLUSTER"
  echo "$NODES" >"$CLUSTER/node-list"
  chown 4242:4242 "$CLUSTER/home"
  chmod 1777 "$CLUSTER/home" # the other user works there too
  cp "$HARNESS"/{login,node}.sh "$BUILD"/programs/* "$CLUSTER/bin"
  [[ $PLUGIN != /mnt/* ]] || cp "$BUILD"/shmcheck{,.so} "$CLUSTER/bin"
  write_config
  make_cgroups
  # The time limit ends a cluster whose test was killed.
  timeout -s KILL $((3600 * SLOWDOWN)) \
    unshare --mount --uts --ipc --net --pid --fork --kill-child --mount-proc \
    "$CLUSTER/bin/login.sh" </dev/null >"$CLUSTER/log/login.log" 2>&1 3>&- 4>&- &
  echo $! >"$CLUSTER/timeout.pid"
  disown
  if ! eventually 30 test -e "$CLUSTER/ready" || ! eventually 30 is_idle; then
    tail -n 8 "$CLUSTER"/log/{login,slurmctld,n1}.log >&2
    cluster_down
    return 1
  fi
}

cluster_down() {
  [[ -d ${CLUSTER:-} ]] || return 0
  local login
  if login=$(login_pid); then
    kill -KILL "$login"
    eventually 60 test ! -e "/proc/$login"
  fi
  remove_cgroups
  rm -rf --one-file-system "$CLUSTER"
}

only_child() { grep -ow '[0-9]*' "/proc/$1/task/$1/children" 2>/dev/null; }
login_pid() { only_child "$(only_child "$(<"$CLUSTER/timeout.pid")")"; }

# enter PLACE ACCOUNT SCRIPT: runs a shell script on "login" or on a node, as "user", "other"
# or "root".
enter() {
  local all=(--mount --uts --ipc --net --pid) command
  command=(nsenter -t "$(login_pid)" "${all[@]}")
  [[ $1 == login ]] || command+=(nsenter -t "$(<"$CLUSTER/nodes/$1.pid")" "${all[@]}" --cgroup)
  [[ $2 != user ]] || command+=(setpriv --reuid 4242 --regid 4242 --clear-groups)
  [[ $2 != other ]] || command+=(setpriv --reuid 4243 --regid 4243 --clear-groups)
  "${command[@]}" env -i -C /mnt/home "PATH=/mnt/bin:/usr/local/bin:$SLURM_PATH" \
    HOME=/mnt/home OMPI_MCA_btl_tcp_if_include=eth0 timeout -k 2 $((${LIMIT:-60} * SLOWDOWN)) bash -c "$3" 3>&- 4>&-
}
as_user() { enter login "${ACCOUNT:-user}" "$*"; }
as_root() { enter login root "$*"; }
on_node() { enter "$1" root "${*:2}"; }

node_names() {
  local node
  for node in $(<"$CLUSTER/node-list"); do echo "${node%%:*}"; done
}

# No job is left, and so every epilog has run.
is_idle() {
  [[ $(LIMIT=5 as_root 'sinfo -h -o %T 2>&1 | tr -d "~" | sort -u; squeue -h 2>&1') == idle ]]
}
wait_idle() { eventually "${1:-30}" is_idle; }

# slurmstepd and the clients read plugstack.conf anew each time.
plugstack() {
  printf '%s\n' "$@" >"$CLUSTER/etc/draft"
  mv "$CLUSTER/etc/draft" "$CLUSTER/etc/plugstack.conf"
}
site() { plugstack "optional $PLUGIN $*"; }
no_plugin() { plugstack; }

# Each daemon runs in a loop that starts it again unless it is paused.
pause_daemon() {
  enter "$1" root "touch /run/paused; pid=\$(cat /run/$2.pid); kill \$pid
    while kill -0 \$pid 2>/dev/null; do sleep 0.05; done"
}
stop_controller() { pause_daemon login slurmctld; }
start_controller() {
  as_root 'rm -f /run/paused'
  eventually 60 as_root 'scontrol ping | grep -q UP'
}
stop_slurmd() { pause_daemon "$1" slurmd; }
start_slurmd() {
  on_node "$1" 'rm -f /run/paused'
  eventually 30 on_node "$1" 'scontrol show slurmd >/dev/null 2>&1'
}
restart_slurmd() { stop_slurmd "$1" && start_slurmd "$1"; }
