#!/bin/bash
# PID 1 of a compute node: node.sh NAME SHM_MIB DISK_MIB
set -eu
name=$1 shm=$2 disk=$3
if [[ -z ${IN_NODE_CGROUP:-} ]]; then
  while read -r parent; do echo $$ >"$parent/$name/cgroup.procs"; done </mnt/cgroups
  IN_NODE_CGROUP=yes exec unshare --cgroup "$0" "$@"
fi
hostname "$name"

truncate -s "${disk}M" "/mnt/nodes/$name.img"
mkfs.ext4 -q -F -m 0 -b 4096 -i 32768 -O ^has_journal "/mnt/nodes/$name.img"
mount -o loop "/mnt/nodes/$name.img" /tmp
chmod 1777 /tmp
mount -t tmpfs -o "nosuid,nodev,size=${shm}M,nr_inodes=200000,mode=1777" shm /dev/shm

# The node gets its own /run, but shares munged's socket.
mount -t tmpfs -o mode=755 spool /var/spool
mkdir /var/spool/{slurmd,munge,disk}
mount --bind /tmp /var/spool/disk # for job_container/tmpfs, which refuses a base under /tmp
mount --bind /run/munge /var/spool/munge
mount -t tmpfs -o mode=755,size=16M run /run
mkdir /run/munge
mount --move /var/spool/munge /run/munge

if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
  umount -R /sys/fs/cgroup
  mount -t cgroup2 cgroup /sys/fs/cgroup
  mkdir /sys/fs/cgroup/{init.scope,system.slice}
  echo $$ >/sys/fs/cgroup/init.scope/cgroup.procs
  for cgroup in /sys/fs/cgroup{,/system.slice}; do
    sed -E 's/[a-z_]+/+&/g' "$cgroup/cgroup.controllers" >"$cgroup/cgroup.subtree_control"
  done
else
  umount -R /sys/fs/cgroup
  mount -t tmpfs -o mode=755 cgroups /sys/fs/cgroup
  for controller in memory freezer; do
    mkdir /sys/fs/cgroup/$controller
    mount -t cgroup -o $controller cgroup /sys/fs/cgroup/$controller
  done
fi
mount --make-rshared / # as systemd does

[[ ${TWIN:-} != "$name" ]] || env -i "PATH=$SLURM_PATH" slurmd -D -N twin >/dev/null 2>&1 &
while sleep 0.05; do
  # shellcheck disable=SC2046 # slurmd.env holds variables, or a command to start slurmd with
  [[ -e /run/paused ]] || env -i "PATH=$SLURM_PATH" $(cat /mnt/etc/slurmd.env 2>/dev/null) \
    slurmd -D -N "$name" >/dev/null 2>&1 || :
done
