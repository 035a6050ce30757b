#!/usr/bin/env bats
# What a user plants in /tmp, /dev/shm or the job's directory changes nothing outside that directory.
load helpers

victim_state() { on_node n3 'find /tmp/victim -printf "%p %u %m %s\n" | sort'; }

setup() {
  site
  on_node n3 'mkdir -p /tmp/victim/sub; echo precious | tee /tmp/victim/file >/tmp/victim/sub/file'
  before=$(victim_state)
}

assert_victim_unchanged() {
  wait_idle 60
  assert_equal "$(victim_state)" "$before"
}

# plant FLAGS COMMAND: runs the command, with $name set to the job's future directory, then the job.
plant() {
  job=$(submit "-w n3 -n2 --hold $1" 'mpi-start window 10')
  name=/dev/shm/shmcheck.4242.$job
  afterwards on_node n3 "rm -rf $name"
  on_node n3 "name=$name; $2"
  as_user "scontrol release $job"
  await "$job"
}

@test "a link in the place of the job's directory" {
  for flags in --shmcheck=20M --shmcheck=20M,store=disk; do
    plant $flags 'setpriv --reuid 4242 ln -s /tmp/victim $name'
    assert_victim_unchanged
  done
}

@test "another user's directory in its place is not used, taken or removed" {
  plant --shmcheck=20M 'install -d -o 5000 -m 777 $name; touch $name/theirs'
  assert_regex "$(node_log n3)" "is taken by something that is not the job's"
  assert_equal "$(on_node n3 "stat -c %u $name; ls $name")" $'5000\ntheirs'
}

@test "links inside the directory, and a directory swapped for a link" {
  for store in memory disk; do
    batch "-w n3 --shmcheck=20M,store=$store" 'cd $SHMCHECK_DIR; mkdir a; ln -s /tmp/victim a/link; ln -s /tmp/victim/file .; mkfifo pipe; chmod 0 a'
  done
  forget_mpi_files
  job=$(submit '-w n3 --shmcheck=20M,store=disk' 'real=$(realpath $SHMCHECK_DIR); rmdir $real; ln -s /tmp/victim $real; srun true')
  await "$job"
  afterwards on_node n3 "rm /tmp/shmcheck.4242.$job.*"
  assert_victim_unchanged
}

@test "a mount inside the directory is not entered" {
  job=$(hold '-w n3 --shmcheck=20M,store=disk' 'mkdir $SHMCHECK_DIR/inside')
  on_node n3 'chown -R user /tmp/victim; mount --bind /tmp/victim /tmp/shmcheck.*/inside'
  before=$(victim_state)
  release "$job"
  assert_victim_unchanged
  on_node n3 'umount /tmp/shmcheck.*/inside; shmcheck clean'
}

@test "a directory 20,000 deep and one with 100,000 files are removed" {
  batch '-w n3 --shmcheck=20M' 'cd $SHMCHECK_DIR; seq 100000 | xargs touch
    perl -e "for (1..20000) { mkdir q(deep) or die; chdir q(deep) or die }"'
  assert_unchanged
}

@test "an option that reaches the node unchecked is parsed again" {
  for value in '../../tmp/victim' '1,mode=0777' 99999999999999999999T "$(printf '1%.0s' {1..5000})"; do
    run batch '-w n3' "SLURM_SPANK_SHMCHECK=$value SLURM_SHMCHECK_LAYOUT=\"\$SLURM_JOB_ID;n[1-9999999]=9(x99999999999)\" srun echo ran"
    assert_line ran
  done
  assert_regex "$(node_log n3)" "bad --shmcheck item '../../tmp/victim'"
  assert_victim_unchanged
}
