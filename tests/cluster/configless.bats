#!/usr/bin/env bats
# A node without /etc/slurm, which gets the site line and TmpDisk from the controller.
load helpers

setup_file() {
  SLURM_EXTRA=SlurmctldParameters=enable_configless \
    PLUGSTACK="optional $PLUGIN share=50" start_cluster
}

@test "the plugin and doctor find their configuration" {
  site share=50
  printf '#!/bin/sh\nexec "$@" --conf-server login\n' | install /dev/stdin "$CLUSTER/bin/configless"
  echo /mnt/bin/configless >"$CLUSTER/etc/slurmd.env"
  cover n2 /etc/slurm '-t tmpfs empty'
  restart_slurmd n2
  batch '-w n2 --mem=1000' true
  assert_equal "$(logged n2 guess)" 500M
  batch '-w n2 --mem=100 --shmcheck=200M' true
  assert_equal "$(logged n2 verdict) $(logged n2 tmpdisk)" "disk 512M"
  run -0 on_node n2 'shmcheck doctor'
  assert_line --regexp '^ok +site-line +share=50$'
}
