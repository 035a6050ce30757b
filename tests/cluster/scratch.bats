#!/usr/bin/env bats
# scratch=, on a file system of 2 GiB that the Prolog makes for each job. n1's /tmp has 128 MiB.
load helpers

setup_file() {
  SLURM_EXTRA=$'Prolog=/mnt/etc/prolog\nEpilog=/mnt/etc/epilog' start_cluster
}

setup() {
  site scratch=/var/spool/scratch/%u/%j
  place='/var/spool/scratch/$SLURM_JOB_USER/$SLURM_JOB_ID image=/mnt/nodes/scratch.$SLURM_JOB_ID'
  site_script prolog "place=$place
    mkdir -p \$place; truncate -s 2G \$image; mkfs.ext4 -qF -m0 -O ^has_journal \$image
    mount -o loop \$image \$place; chown \$SLURM_JOB_USER \$place"
  site_script epilog "place=$place; umount \$place; rm -f \$image; :"
}

@test "a job that TmpFS cannot hold runs there" {
  run -0 batch '-w n1 -n2 --mem=200 --shmcheck=400M' 'mpi-start window 190'
  assert_output --regexp 'file=/var/spool/scratch/user/[0-9]+/shmcheck.* ok'
  site
  run ! batch '-w n1 -n2 --mem=200 --shmcheck=400M' true
}

@test "reservations count for each file system" {
  hold '-w n1 --mem=200 --shmcheck=1500M'
  as_user 'srun -w n1 --mem=200 --shmcheck=1500M true'
  site scratch=/var/spool/disk
  hold '-w n2 --mem=200 --shmcheck=300M'
  run -1 as_user 'srun -w n2 --mem=200 --shmcheck=300M true'
  assert_output --regexp 'is busy.*the scratch directory has'
}

@test "a user's link on the path is not followed, nor is another user's directory used" {
  site_script prolog :
  site scratch=/tmp/%u/scratch
  forget_mpi_files
  on_node n3 'install -d -m 700 /tmp/victim'
  afterwards on_node n3 'rmdir /tmp/victim; rm -rf /tmp/user'
  for plant in 'user mkdir /tmp/user; ln -s /tmp/victim /tmp/user/scratch' 'other mkdir -m 777 -p /tmp/user/scratch'; do
    enter n3 "${plant%% *}" "${plant#* }"
    run -1 as_user 'srun -w n3 --shmcheck=10M,store=disk true'
    assert_output --partial "the scratch directory is missing, another user's or on a network"
    on_node n3 'rm -r /tmp/user'
  done
  on_node n3 'mkdir /tmp/user; ln -s ../../var/spool/disk /tmp/user/scratch'
  run -0 as_user 'srun -w n3 --shmcheck=10M,store=disk bash -c "realpath \$SHMCHECK_DIR"'
  assert_line --regexp '^/var/spool/disk/shmcheck\.'
}

@test "a network file system is no store" {
  site_script prolog :
  on_node n3 'mkdir -p /var/spool/remote && bindfs /tmp /var/spool/remote'
  afterwards on_node n3 'umount /var/spool/remote'
  site scratch=/var/spool/remote
  run -1 as_user 'srun -w n3 --shmcheck=10M,store=disk true'
  assert_output --partial 'or on a network'
}
