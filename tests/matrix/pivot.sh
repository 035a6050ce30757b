#!/bin/bash
# In a mount and PID namespace of its own: pivot.sh ROOT SCRIPT
set -eu
mount --bind "$1" "$1"
cd "$1"
mount -t proc proc proc
mount --rbind /sys sys
mount --rbind /dev dev
mount -t tmpfs -o mode=1777 shm dev/shm
mount -t tmpfs -o mode=755 run run
mount -t tmpfs -o mode=1777 tmp tmp
cp -L --remove-destination /etc/hosts /etc/resolv.conf etc
pivot_root . mnt
umount --lazy mnt
exec env -i -C / PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 bash -ec "$2"
