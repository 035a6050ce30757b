#!/bin/bash
# PID 1 of a test cluster: the login host, with munged, slurmctld and the nodes beneath it.
set -eu
cd /
mount --bind "$CLUSTER" /mnt
mount --bind /mnt/etc /etc/slurm
mount -t tmpfs -o mode=755 run /run
mount -t tmpfs -o mode=1777,size=64M tmp /tmp
mount -t tmpfs -o mode=1777,size=64M shm /dev/shm

printf '127.0.0.1 localhost\n10.77.0.254 login\n' >/run/hosts
number=0
for node in $NODES; do echo "10.77.0.$((++number)) ${node%%:*}"; done >>/run/hosts
cp /etc/passwd /etc/group /run
printf '%s:*:%s:%s::/mnt/home:/bin/bash\n' user 4242 4242 other 4243 4243 >>/run/passwd
printf '%s:x:%s:\n' user 4242 other 4243 >>/run/group
for file in hosts passwd group; do mount --bind /run/$file /etc/$file; done
hostname login
ip link set lo up
ip link add bridge up type bridge
ip address add 10.77.0.254/24 dev bridge

mkdir -m 755 /run/munge
(umask 077 && head -c 128 /dev/urandom >/run/munge/key)
munged --force --key-file=/run/munge/key --log-file=/mnt/log/munged.log \
  --pid-file=/run/munge/pid --seed-file=/run/munge/seed

while sleep 0.05; do
  [[ -e /run/paused ]] || env -i "PATH=$SLURM_PATH" slurmctld -D -i >/dev/null 2>&1 || :
done &

number=0
for node in $NODES; do
  IFS=: read -r name shm disk _ <<<"$node"
  ip netns add "$name"
  ip link add "to-$name" up master bridge type veth peer name eth0 netns "$name"
  ip -n "$name" address add "10.77.0.$((++number))/24" dev eth0
  ip -n "$name" link set eth0 up
  ip -n "$name" link set lo up
  nsenter --net="/run/netns/$name" unshare --mount --uts --ipc --pid --fork --mount-proc \
    /mnt/bin/node.sh "$name" "$shm" "$disk" &
  for _ in {1..500}; do
    grep -ow '[0-9]*' "/proc/$!/task/$!/children" >"/mnt/nodes/$name.pid" && break
    sleep 0.01
  done
done
touch /mnt/ready
wait
