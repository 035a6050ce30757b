#!/usr/bin/env bats
# What nobody uses in /dev/shm never exceeds the site's size, which is 64 MiB on n1.
load helpers

setup() {
  site
  truncate -s 0 "$CLUSTER"/log/n?.log
  forget_mpi_files
}

make() { echo "head -c ${2}M /dev/zero >/dev/shm/$1;"; }
leave() { batch '-w n1 --mem=1G' "$(make "$1" "$2")"; }

# What the shipped NHC line looks for.
problems() { on_node n1 'shmcheck node' | grep '^problem: ' || :; }

@test "three jobs that each leave 300 MiB pin nothing, and the user and the log are told" {
  for name in a b c; do
    run -0 leave $name 300
    assert_output --regexp "300 MiB that the job leaves in /dev/shm will be removed.*only 64 MiB.*'/dev/shm/$name'"
    assert_regex "$(node_log n1)" "removed leftover '/dev/shm/$name' \(uid 4242, 300 MiB\)"
  done
  assert_equal "$(shm_files n1)/$(shm_mib n1)" /64
  batch '-w n1 --shmcheck=off' 'sbcast /bin/bash /dev/shm/sent && /usr/bin/python3 -c "import multiprocessing as m; m.Lock()"'
  (($(on_node n1 'shmcheck node --json | jq .trimmed_bytes') >= 900 * MIB))
}

@test "a cancelled loader's files go" {
  job=$(submit '-w n1 --mem=1G' '/usr/bin/python3 /mnt/bin/workers.py 3 100 600')
  eventually 30 job_has_printed "$job" ok
  as_user "scancel --signal=KILL --full $job; scancel $job"
  wait_idle
  eventually 10 shm_has_mib n1 64
}

@test "entries are taken oldest first, so one user's excess costs another no older file" {
  ACCOUNT=other leave older 30
  on_node n1 "$(make roots 10)"
  afterwards on_node n1 'rm /dev/shm/roots'
  batch '-w n1 --mem=1G' "$(make first 20) sleep 0.1; $(make large 200) sleep 0.1; mkdir /dev/shm/pair
    $(make pair/a 2) $(make pair/b 3) sleep 0.1; $(make small 3)"
  assert_equal "$(shm_files n1)/$(shm_mib n1)" 'first older roots small/64'
}

@test "an old directory is looked into, and only what is new there goes" {
  batch '-w n1' "mkdir -p /dev/shm/cache/deep; $(make cache/deep/old 10)"
  sleep 0.1
  leave cache/deep/new 100
  assert_equal "$(shm_files n1)" 'cache cache/deep cache/deep/old'
}

@test "within the site's size nothing is looked at" {
  leave staged 60
  on_node n1 'mkdir /dev/shm/watched; touch -a -d 2001-01-01 /dev/shm/watched'
  afterwards on_node n1 'rmdir /dev/shm/watched'
  read_year() { on_node n1 'stat -c %x /dev/shm/watched | cut -c1-4'; }
  batch '-w n1' true
  assert_equal "$(read_year)" 2001
  leave more 60
  refute_regex "$(read_year)" 2001
}

@test "a running job keeps its files, open or not, and they go when it has ended" {
  job=$(hold '-w n1 --mem=1G' "$(make kept 200)")
  leave own 200
  ACCOUNT=other leave theirs 200
  assert_equal "$(shm_files n1)/$(problems)" 'kept own/'
  release "$job"
  assert_equal "$(shm_files n1)" ''
}

@test "a newer job of the same user does not hold an older file" {
  first=$(hold '-w n1 --mem=1G' "$(make old 200) sleep 0.1")
  hold '-w n1 --mem=1G' "$(make new 100)"
  release "$first"
  assert_equal "$(shm_files n1)" new
}

@test "a job between its steps keeps what sbcast or an off step made, with no process or record there" {
  grower=$(ACCOUNT=other hold '-w n2 --mem=1G')
  job=$(hold '-w n1,n2 --shmcheck=off' 'head -c 100M /dev/zero >big; sbcast big /dev/shm/sent 2>/dev/null
    srun -N1 -n1 -w n2 cp big /dev/shm/copied; rm big')
  release "$grower"
  assert_regex "$(shm_files n2)" copied
  release "$job"
  assert_equal "$(shm_files n2)/$(shm_mib n2)" /64
}

@test "a file that is open or mapped stays, counts against nobody, and goes with a later job's end" {
  job=$(hold '-w n1 --mem=1G' "$(make open 100) $(make mapped 100) chmod 666 /dev/shm/*")
  enter n1 other 'exec 5</dev/shm/open; /usr/bin/python3 -c "
import ctypes, os, time
file = os.open(\"/dev/shm/mapped\", os.O_RDONLY)
ctypes.CDLL(None).mmap(0, 4096, 1, 1, file, 0)
os.close(file)
open(\"attached\", \"w\")
while not os.path.exists(\"detach\"): time.sleep(0.05)"' &
  eventually 10 test -e "$CLUSTER/home/attached"
  release "$job"
  leave small 50
  assert_equal "$(shm_files n1)/$(problems)" 'mapped open small/'
  touch "$CLUSTER/home/detach"
  wait $!
  assert_equal "$(problems)" ''
  batch '-w n1' true
  assert_equal "$(shm_files n1)/$(shm_mib n1)" small/64
}

@test "links are not followed, a mount is not entered, and a file with two names counts once" {
  on_node n1 'install -d -o user /tmp/victim; install -o user /etc/hosts /tmp/victim/file'
  job=$(hold '-w n1 --mem=1G' "$(make one 40) ln /dev/shm/one /dev/shm/two; sleep 0.1; mkdir -p /dev/shm/{linking,mounted/inside}
    $(make linking/big 100) ln -s /tmp/victim /dev/shm/linking/link; $(make mounted/big 100)")
  on_node n1 'mount --bind /tmp/victim /dev/shm/mounted/inside'
  release "$job"
  assert_equal "$(shm_files n1)" 'mounted mounted/big mounted/inside mounted/inside/file one two'
  on_node n1 'umount /dev/shm/mounted/inside; cmp /etc/hosts /tmp/victim/file; shmcheck clean'
  assert_equal "$(shm_files n1)" 'one two'
}

@test "a hostile name stays text" {
  batch '-w n1 --mem=1G' $'head -c 100M /dev/zero >"/dev/shm/a\'\\$(b)\n%s%n\e[2J"'
  assert_regex "$(node_log n1)" "removed leftover '/dev/shm/a'.\(b\)\?%s%n\?\[2J'"
}

@test "leftovers=remove takes all that the job's user no longer uses, and no other's" {
  ACCOUNT=other leave theirs 1
  batch '-w n1' "mkdir /dev/shm/old; $(make old/file 1)"
  site leftovers=remove
  leave new 1
  assert_equal "$(shm_files n1)" theirs
}

@test "leftovers=keep takes nothing, leaves others their space, and names the owners" {
  site leftovers=keep
  leave a 300
  ACCOUNT=other leave b 100
  assert_equal "$(on_node n1 'df -m --output=avail /dev/shm | tail -n 1 | xargs')" 64
  run -1 on_node n1 'shmcheck node'
  assert_line --index 0 --regexp "^problem: unused files pin 400 MiB [^'\"]* uid 4242[^'\"]*$"
  assert_line --regexp '^ +4242 +300 MiB +1 +[0-9]+ s +/dev/shm/a$'
  assert_line --regexp '^ +4243 +100 MiB +1 +[0-9]+ s +/dev/shm/b$'
  on_node n1 'rm /dev/shm/[ab]; shmcheck node'
  assert_equal "$(shm_mib n1)" 64
}

@test "a node whose Epilog deletes the files is healthy, and shrinks" {
  SLURM_EXTRA=Epilog=/mnt/etc/epilog own_cluster
  site_script epilog 'rm -f /dev/shm/left'
  for keys in '' leftovers=keep; do
    site $keys
    leave left 100
    run -0 on_node n1 'shmcheck node'
    assert_equal "$(shm_mib n1)" 64
  done
}

@test "dry-run, a bad site line and the disable file each stop all removal" {
  afterwards on_node n1 'rm -f /run/shmcheck/disabled /dev/shm/left; shmcheck clean'
  job=$(hold '-w n1 --mem=1G' "$(make left 200)")
  site dry-run=yes leftovers=remove
  release "$job"
  assert_regex "$(node_log n1)" "dry-run: would remove leftover '/dev/shm/left'"
  site leftovers=delete
  batch '-w n1' true
  site
  on_node n1 'touch /run/shmcheck/disabled; shmcheck clean; :'
  batch '-w n1' true
  assert_equal "$(shm_files n1)" left
  on_node n1 'rm /run/shmcheck/disabled'
  batch '-w n1' true
  assert_equal "$(shm_files n1)" ''
}

@test "nothing goes while the controller cannot say whose jobs are here" {
  site leftovers=keep
  leave left 200
  site
  on_node n1 'mkdir -p /run/broken; ln -sf /bin/false /run/broken/squeue'
  run -3 on_node n1 'PATH=/run/broken:$PATH shmcheck clean'
  assert_equal "$(shm_files n1)" left
  run -0 on_node n1 'shmcheck clean'
  assert_line "Removed '/dev/shm/left' (uid 4242, 200 MiB)."
}
