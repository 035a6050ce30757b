#!/usr/bin/env bats
# MPIs and Apptainer from conda-forge. run.sh names their directories.
load ../cluster/helpers
load ../cluster/usage

setup_file() {
  start_cluster
  local program
  for program in window collectives; do
    OMPI_CC=gcc "$OPENMPI_3/bin/mpicc" -O2 -rdynamic -o "$CLUSTER/bin/$program-3" "$ROOT/tests/programs/$program.c"
    OMPI_CC=gcc "$OPENMPI_5/bin/mpicc" -O2 -rdynamic -o "$CLUSTER/bin/$program-5" "$ROOT/tests/programs/$program.c"
  done
  OMPI_CC=gcc "$OPENMPI_5_0_3/bin/mpicc" -O2 -rdynamic -o "$CLUSTER/bin/window-5.0.3" "$ROOT/tests/programs/window.c"
  # Intel MPI has MPICH's binary interface.
  ln -s "$(find "$INTEL_MPI/lib" -name libmpi.so.12 | head -n 1)" "$CLUSTER/bin/libmpich.so.12"
}

# with PREFIX FLAGS ARGUMENTS: a batch job that starts ranks with that Open MPI's mpirun.
with() { batch "$2" "PATH=$1/bin:\$PATH OMPI_MCA_plm_rsh_agent=false mpirun --bind-to none $3"; }
intel() {
  echo "export LD_LIBRARY_PATH=/mnt/bin:$INTEL_MPI/lib:$INTEL_MPI/lib/libfabric I_MPI_FABRICS=${FABRICS:-shm} I_MPI_PIN=0
    $INTEL_MPI/bin/mpiexec.hydra ${LAUNCH:--launcher fork -n 2} window-mpich $1"
}
with_intel() { batch "$1" "$(intel "$2")"; }

make_image() {
  as_user 'mkdir -p image/{usr,etc,dev,proc,sys,tmp,mnt,var/tmp}; for link in bin lib lib64; do ln -s usr/$link image/$link; done
    cp /etc/passwd /etc/group image/etc'
}

assert_estimate_is_exact() {
  for size in 1 4097 7654321; do
    run with "$1" '-w n3 -n3' "$3 -t -b -N $size"
    estimate=$(as_user "shmcheck estimate --json --library=$2 -n3 --noncontig --shmcheck=per-rank=${size}B | jq .window_file_bytes")
    assert_output --partial "size=$estimate "
  done
}

@test "Open MPI 3.1.0 keeps windows under /tmp, and runs with no option" {
  assert_runs_only_with_plugin with "$OPENMPI_3" '-w n1,n2 --ntasks-per-node=2' 'window-3 100'
  assert_line --regexp '^n1: ranks=2 .* file=/dev/shm/shmcheck.* ok'
}

@test "Open MPI 3.1.0: windows larger than the job's memory stay on a disk that holds them" {
  on_disk=(with "$OPENMPI_3" '-w n3 -n2 --mem=300' 'window-3 200')
  KEYS=enforce=all assert_runs_both_ways "${on_disk[@]}"
  assert_output --regexp 'file=/tmp/ompi.* ok'
  neighbour=$(ACCOUNT=other hold '-w n3 --mem=4G')
  no_plugin
  run -0 "${on_disk[@]}"
  site
  run -0 "${on_disk[@]}"
  assert_output --regexp 'file=/tmp/ompi.* ok'
  release "$neighbour"
}

@test "Open MPI 3.1.0 under RemoveIPC outlives the end of its user's last login" {
  on_node n1 'mkdir -p /run/systemd/logind.conf.d; printf "[Login]\nRemoveIPC=yes\n" >/run/systemd/logind.conf.d/zz.conf'
  afterwards on_node n1 'rm -r /run/systemd'
  logout='find /dev/shm -mindepth 1 -maxdepth 1 -user user -exec rm -rf {} + 2>/dev/null'
  assert_runs_both_ways with "$OPENMPI_3" '-w n1 -n1 --mem=1G' "bash -c '$logout; ls -d \${PMIX_SERVER_TMPDIR:?} && window-3 10'"
}

@test "Open MPI 5.0.3 with a local or remote session directory of the user's" {
  for side in local remote; do
    assert_runs_both_ways with "$OPENMPI_5_0_3" "-w n1,n2 --ntasks-per-node=2 --export=ALL,PRTE_MCA_prte_${side}_tmpdir_base=/tmp" 'window-5.0.3 1'
  done
}

@test "Open MPI 5.0: a checked job in memory needs no directory of the plugin's" {
  as_user 'mkdir -p own'
  run -0 batch '-w n3 -n2 --export=ALL,TMPDIR=/mnt/home/own --shmcheck=10M' \
    "rm -rf /dev/shm/*; PATH=$OPENMPI_5/bin:\$PATH mpirun --bind-to none window-5 1"
}

# assert_mixed_jobs_run ON_DISK IN_MEMORY
assert_mixed_jobs_run() {
  local flags='-w n2,n3 --ntasks-per-node=2 --shmcheck=per-rank=100M' mpi
  for mpi in "$OPENMPI_3 window-3" "$OPENMPI_5 window-5" intel; do
    if [[ $mpi == intel ]]; then
      run -0 batch "$flags" "export FI_PROVIDER=tcp FI_PROVIDER_PATH=$(dirname "$(find "$INTEL_MPI" -name libtcp-fi.so)")
        $(FABRICS=shm:ofi LAUNCH='-n 4' intel 100)"
    else
      run -0 with "${mpi% *}" "$flags" "${mpi#* } 100"
    fi
    assert_line --regexp "^$1: .* file=/tmp/shmcheck.* ok"
    # Open MPI 3.1.0 uses its session directory, which stays on a disk that holds the job's memory.
    [[ $mpi == *-3 ]] || assert_line --regexp "^$2: .* file=/dev/shm/.* ok"
  done
}

@test "each MPI spans a node on disk and one in memory, in either order" {
  site grow=no
  assert_mixed_jobs_run n2 n3
  cover n2 /dev/shm '-t tmpfs -o size=512M shm'
  cover n3 /dev/shm '-t tmpfs -o size=64M shm'
  assert_mixed_jobs_run n3 n2
}

@test "Open MPI 5.0 runs with no option" {
  assert_runs_only_with_plugin with "$OPENMPI_5" '-w n1,n2 --ntasks-per-node=2' 'window-5 100'
}

@test "the estimate is exact for both" {
  assert_estimate_is_exact "$OPENMPI_3" openmpi-3.1 window-3
  assert_estimate_is_exact "$OPENMPI_5" openmpi-5.0 window-5
}

@test "offload makes UCC run the collectives" {
  traced='-x UCC_COLL_TRACE=info -x UCX_TLS=self,sm collectives-5 allreduce 3'
  run with "$OPENMPI_5" '-w n3 -n2' "$traced"
  assert_success
  refute_output --regexp 'UCC.*Allreduce'
  run with "$OPENMPI_5" '-w n3 -n2 --shmcheck=offload' "$traced"
  assert_success
  assert_output --regexp 'UCC.*Allreduce'
}

@test "Intel MPI runs with no option, and on disk" {
  assert_runs_only_with_plugin with_intel '-w n1 -n2' 100
  run with_intel '-w n3 -n2 --shmcheck=200M,store=disk' 100
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "the peak of Intel MPI's windows" { assert_peak_is_true '' "$(intel '-s 3 200')"; }

@test "Apptainer runs as it does without the plugin, and sees the grown /dev/shm" {
  make_image
  contained="PATH=\$PATH:$APPTAINER/bin srun -w n1 -n2 apptainer -s exec -B /usr,/etc/alternatives,/mnt image"
  no_plugin
  as_user "$contained true"
  for keys in '' enforce=all private=yes; do
    site "$keys"
    run -0 as_user "$contained df -m --output=size /dev/shm"
    ((lines[-1] > 3200))
    as_user "${contained/exec/exec --contain} true"
  done
}

@test "mpirun in Apptainer, where TmpFS is not the container's /tmp" {
  SLURM_EXTRA=TmpFS=/var/spool/disk own_cluster
  make_image
  assert_runs_both_ways batch '-w n3 -n2 --mem=1G' \
    "PATH=\$PATH:$APPTAINER/bin apptainer -s exec -B /usr,/etc/alternatives,/etc/openmpi,/mnt image \\
      env OMPI_MCA_plm=isolated /usr/bin/$MPIRUN -n 2 /mnt/bin/window 10"
}
