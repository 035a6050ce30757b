# shellcheck shell=bash
# The test cluster's Slurm configuration.

slurm_release() { PATH=$SLURM_PATH slurmd -V | sed -E 's/[^0-9]*([0-9]+)\.([0-9]+).*/\1\2/'; }

node_lines() {
  local node name disk more weight=0
  for node in $NODES; do
    IFS=: read -r name _ disk more <<<"$node"
    [[ ${TMP_DISK:-} != unset ]] || disk=0
    echo "NodeName=$name Weight=$((++weight)) TmpDisk=$disk $more"
  done
  [[ -z ${TWIN:-} ]] || printf '%s\n' "NodeName=twin NodeHostname=$TWIN NodeAddr=$TWIN Port=7000 Weight=99" \
    SlurmdSpoolDir=/var/spool/slurmd/%n SlurmdPidFile=/run/%n.pid
}

# site_script NAME TEXT: for slurm.conf to name as /mnt/etc/NAME.
site_script() { printf '#!/bin/bash\nPATH=/usr/sbin:/usr/bin\n%s\n' "$2" | install /dev/stdin "$CLUSTER/etc/$1"; }

write_config() {
  cat >"$CLUSTER/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=login
SlurmUser=root
StateSaveLocation=/mnt/state
SlurmdSpoolDir=/var/spool/slurmd
SlurmctldLogFile=/mnt/log/slurmctld.log
SlurmdLogFile=/mnt/log/%n.log
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
SlurmdParameters=config_overrides${SLURMD_PARAMETERS:+,$SLURMD_PARAMETERS}
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=1600
ProctrackType=proctrack/cgroup
TaskPlugin=task/cgroup
ReturnToService=2
MailProg=/bin/true
MpiDefault=none
KillWait=2
MessageTimeout=$((SLOWDOWN > 1 ? 60 : 10))
PropagateResourceLimits=NONE
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
NodeName=DEFAULT ${NODE_SHAPE:-Sockets=2 CoresPerSocket=10 ThreadsPerCore=2 RealMemory=64000}
$(node_lines)
PartitionName=main Nodes=ALL Default=YES State=UP
${SLURM_EXTRA:-}
CONF
  printf '%s\n' "CgroupPlugin=cgroup/$(cgroup_version)" IgnoreSystemd=yes ConstrainRAMSpace=yes \
    ConstrainSwapSpace=yes "${CGROUP_EXTRA:-}" >"$CLUSTER/etc/cgroup.conf"
  echo "${PLUGSTACK-optional $PLUGIN}" >"$CLUSTER/etc/plugstack.conf"
  local script
  for script in prolog epilog task-prolog; do site_script $script :; done
  printf 'AutoBasePath=true\nBasePath=/var/spool/disk/containers\n' >"$CLUSTER/etc/job_container.conf"
  printf 'defaults:\n  auto_base_path: true\n  base_path: /var/spool/disk/containers\n' >"$CLUSTER/etc/namespace.yaml"
}

# The slurm.conf lines that give each job a mount namespace. NAMESPACE picks 26.05's plugin.
namespace_lines() {
  echo PrologFlags=Contain
  if (($(slurm_release) >= 2511)); then
    echo "NamespaceType=namespace/${NAMESPACE:-tmpfs}"
  else
    echo JobContainerType=job_container/tmpfs
  fi
}
