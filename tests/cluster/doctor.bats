#!/usr/bin/env bats
# Each finding of shmcheck doctor, by causing its fault.
load helpers

# assert_finding LEVEL CHECK TEXT FIX
assert_finding() {
  run on_node n2 'shmcheck doctor'
  assert_output --regexp "$1 +$2 +[^"$'\n'"]*$3[^"$'\n'"]*"$'\n'" +Fix: [^"$'\n'"]*$4"
  assert_equal "$status" "$([[ $1 == failure ]] && echo 1 || echo 0)"
}

# edit FILE SED_SCRIPT: changes a configuration file until the test ends.
edit() {
  cp "$CLUSTER/etc/$1" "$BATS_TEST_TMPDIR/$1"
  afterwards cp "$BATS_TEST_TMPDIR/$1" "$CLUSTER/etc/$1"
  sed -i -E "$2" "$CLUSTER/etc/$1"
}

@test "a sound node has nothing but ok" {
  run -0 on_node n2 'shmcheck doctor --json | jq -r ".findings[] | .level + \" \" + .check" | xargs'
  assert_output 'ok listed ok build ok site-line ok memory-limits ok slurmd ok libraries ok shm ok tmp-fs ok tmp-disk ok remove-ipc'
}

@test "not listed, and listed twice through an include" {
  no_plugin
  assert_finding failure listed 'does not load shmcheck' 'optional shmcheck.so'
  mkdir -p "$CLUSTER/etc/plugstack.conf.d"
  echo "optional $PLUGIN" | tee "$CLUSTER/etc/plugstack.conf.d/"{a,b}.conf
  plugstack 'include /etc/slurm/plugstack.conf.d/*.conf'
  afterwards site
  assert_finding failure listed 'a.conf and again by .*b.conf' 'keep one'
}

@test "the file is missing" {
  PLUGIN=/mnt/nowhere/shmcheck.so site
  assert_finding failure build 'No such file' 'correct the path'
}

@test "built for another Slurm" {
  cc -shared -x c -o "$CLUSTER/bin/shmcheck-old.so" - <<<'const unsigned plugin_version = 0x150801;'
  PLUGIN=/mnt/bin/shmcheck-old.so site
  assert_finding failure build 'built for Slurm 21.08' rebuild
}

@test "a bad key, dry-run, and required" {
  site share=200
  assert_finding failure site-line "bad site key 'share=200'" 'plugstack.conf'
  site dry-run=yes
  assert_finding warning site-line dry-run 'remove it'
  plugstack "required $PLUGIN"
  assert_finding warning site-line required 'write optional'
}

@test "slurmd is down, was not restarted, or is switched off" {
  no_plugin
  stop_slurmd n2
  site
  assert_finding failure slurmd 'not running' 'start it'
  no_plugin
  start_slurmd n2
  site
  assert_finding failure slurmd 'started without the plugin' 'restart slurmd'
  restart_slurmd n2
  on_node n2 'touch /run/shmcheck/disabled'
  afterwards on_node n2 'rm /run/shmcheck/disabled'
  assert_finding warning slurmd 'switched off' disabled
}

@test "memory limits are not enforced" {
  edit cgroup.conf 's/ConstrainRAMSpace=yes/ConstrainRAMSpace=no/'
  assert_finding warning memory-limits 'not enforced' ConstrainRAMSpace=yes
}

@test "TmpDisk is too large, too small or not set" {
  edit slurm.conf 's/TmpDisk=512/TmpDisk=9000/'
  assert_finding failure tmp-disk '9000 MiB' 'TmpDisk=50[0-9] for n2'
  sed -i s/TmpDisk=9000/TmpDisk=100/ "$CLUSTER/etc/slurm.conf"
  assert_finding warning tmp-disk '100 MiB' TmpDisk=50
  sed -i 's/TmpDisk=100 *$//' "$CLUSTER/etc/slurm.conf"
  assert_finding warning tmp-disk 'not set' TmpDisk=50
}

@test "TmpFS is in memory" {
  cover n2 /tmp '-t tmpfs tmp'
  assert_finding warning tmp-fs 'in memory' 'local disk'
}

@test "/dev/shm is not a tmpfs" {
  cover n2 /dev/shm '--bind /tmp'
  assert_finding failure shm 'not a writable tmpfs' 'mount a tmpfs'
}

@test "hwloc is missing" {
  cover n2 "$(on_node n2 'ldconfig -p' | grep -om1 '/.*libhwloc.so.[0-9]*$')" '--bind /dev/null'
  assert_finding failure libraries missing 'install libhwloc'
}

@test "RemoveIPC is on, and a later drop-in turns it off" {
  on_node n2 'mkdir -p /run/systemd/logind.conf.d; printf "[Login]\nRemoveIPC = Yes\n" >/run/systemd/logind.conf.d/zy.conf'
  afterwards on_node n2 'rm -r /run/systemd'
  assert_finding warning remove-ipc 'deletes a user' RemoveIPC=no
  on_node n2 'printf "[Login]\nRemoveIPC=no\n" >/run/systemd/logind.conf.d/zz.conf'
  on_node n2 'shmcheck doctor' | grep -E '^ok +remove-ipc'
}

@test "slurm.conf is missing" {
  run -1 as_user 'SLURM_CONF=/nowhere shmcheck doctor'
  assert_output --partial 'slurm.conf was not found'
}

# follow_fix CHECK: runs the first command that the finding's fix quotes, which must end the finding.
follow_fix() {
  local findings="shmcheck doctor --json | jq -r '.findings[] | select(.check == \"$1\") | .fix'"
  on_node n2 "$(on_node n2 "$findings" | grep -oP '[Rr]un `\K[^`]+' | head -n 1)"
  assert_equal "$(on_node n2 "$findings")" ''
}

@test "/dev/shm has mode 755, or few inodes" {
  cover n2 /dev/shm '-t tmpfs -o mode=755,nr_inodes=50 shm'
  assert_finding failure shm-mode 'mode 755' 'chmod 1777'
  follow_fix shm-mode
  assert_finding warning shm-inodes '49 inodes' nr_inodes
  follow_fix shm-inodes
}

@test "/dev/shm has per-user quotas" {
  # Not every kernel has them for tmpfs, so the mount table is made to say so.
  run on_node n2 'sed -E "/ .dev.shm /s/ 0 0$/,usrquota 0 0/" /proc/self/mounts >/var/spool/mounts
    unshare -m sh -c "mount --bind /var/spool/mounts /proc/\$\$/task/\$\$/mounts; exec shmcheck doctor"'
  assert_output --regexp 'warning +shm-quota .*systemd 258.*Fix: .*mount -t tmpfs'
}

@test "SysV segments are left behind, or near their limits" {
  afterwards on_node n2 'ipcrm --all=shm; sysctl -q kernel.shmmni=4096'
  enter n2 user 'segment many 5 0'
  assert_finding warning sysv-segments '5 SysV segments that nothing uses' ipcrm
  on_node n2 'sysctl -q kernel.shmmni=5'
  assert_finding failure sysv-limits '5 of the 5' kernel.shmmni
  follow_fix sysv-limits
  on_node n2 'sysctl -q kernel.shmmax=33554432'
  assert_finding warning sysv-limits 'to 32 MiB' kernel.shmmax
  follow_fix sysv-limits
}

@test "PrologFlags=RunInJob" {
  as_root 'sed "\$aPrologFlags=Alloc,runinjob" /etc/slurm/slurm.conf >/mnt/etc/in-job.conf'
  no_plugin # an older scontrol, which the check of the build runs, refuses the flag
  run on_node n2 'SLURM_CONF=/mnt/etc/in-job.conf shmcheck doctor'
  assert_output --regexp 'warning +prolog-flags .*RunInJob.*Fix: run `shmcheck clean`'
}

@test "partitions= names one that does not exist" {
  site partitions=main,mian
  assert_finding failure partitions "'mian'" sinfo
}

@test "fstab gives /dev/shm a size, and NHC checks that size" {
  on_node n2 'cp -a /etc /var/spool/etc'
  cover n2 /etc '--bind /var/spool/etc'
  on_node n2 'printf "# shm /dev/shm tmpfs size=1G\ntmpfs\t/dev/shm  tmpfs  defaults,size=50%%  0 0\r\n" >/etc/fstab'
  assert_finding warning fstab 'a remount' 'size='
  on_node n2 'mkdir -p /etc/nhc; echo " * || check_fs_size /dev/shm 60M 70M" >/etc/nhc/nhc.conf'
  assert_finding failure nhc 'drains a node' nhc.conf
  on_node n2 "sed -i '/shmcheck.so/s/\$/ grow=no/' /etc/slurm/plugstack.conf"
  on_node n2 'shmcheck doctor'
}
