#!/bin/bash
# Boots a test root under emulation, where the memory controller is on cgroup v2:
# qemu.sh ROOT TEST...
set -euo pipefail
# shellcheck source=tests/matrix/beds.bash
source "$(dirname "$0")/beds.bash"
root=$1

in_root "$root" 'cd /src; tests/install-packages.sh kernel; make programs'
install -m 755 /dev/stdin "$root/init" <<INIT
#!/bin/bash
export PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 SLOWDOWN=12 JOBS=2 BATS_LIB_PATH=/usr/lib/bats
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t cgroup2 cgroup /sys/fs/cgroup
mount -t devtmpfs dev /dev
mkdir /dev/{shm,pts}
mount -t devpts devpts /dev/pts
mount -t tmpfs run /run
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
modprobe -a loop veth bridge
cd /src
tests/harness/as-root.sh tests/run.sh $(printf 'tests/cluster/%s.bats ' "${@:2}")
echo "status \$?"
echo o >/proc/sysrq-trigger
sleep 60
INIT

scratch=$(mktemp -d "$CACHE/qemu.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkfs.ext4 -q -d "$root" "$scratch/disk" 12G
kernels=("$root"/boot/vmlinuz-*)
# With a thread for each CPU, the guest can panic while it patches its own code.
timeout 7200 qemu-system-x86_64 -accel tcg,thread=single -cpu max -smp 2 -m 6G -nic none -nographic -no-reboot \
  -drive "file=$scratch/disk,if=none,id=disk,format=raw,cache=unsafe" -device nvme,drive=disk,serial=1 \
  -kernel "${kernels[-1]}" \
  -append 'root=/dev/nvme0n1 rw rootwait init=/init console=ttyS0 loglevel=2 mitigations=off panic=-1' \
  </dev/null | tee "$scratch/console"
grep -q '^status 0' "$scratch/console"
