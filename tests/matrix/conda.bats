#!/usr/bin/env bats
# MPIs and Apptainer from conda-forge. run.sh names their directories.
load ../cluster/helpers

setup_file() {
  start_cluster
  local program
  for program in window collectives; do
    OMPI_CC=gcc "$OPENMPI_3/bin/mpicc" -O2 -rdynamic -o "$CLUSTER/bin/$program-3" "$ROOT/tests/programs/$program.c"
    OMPI_CC=gcc "$OPENMPI_5/bin/mpicc" -O2 -rdynamic -o "$CLUSTER/bin/$program-5" "$ROOT/tests/programs/$program.c"
  done
  # Intel MPI has MPICH's binary interface.
  ln -s "$(find "$INTEL_MPI/lib" -name libmpi.so.12 | head -n 1)" "$CLUSTER/bin/libmpich.so.12"
}

# with PREFIX FLAGS ARGUMENTS: a batch job that starts ranks with that Open MPI's mpirun.
with() { batch "$2" "PATH=$1/bin:\$PATH OMPI_MCA_plm_rsh_agent=false mpirun --bind-to none $3"; }
with_intel() {
  batch "$1" "export LD_LIBRARY_PATH=/mnt/bin:$INTEL_MPI/lib:$INTEL_MPI/lib/libfabric I_MPI_FABRICS=shm I_MPI_PIN=0
    $INTEL_MPI/bin/mpiexec.hydra -launcher fork -n 2 window-mpich $2"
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
  run with "$OPENMPI_3" '-w n3 -n2 --mem=300' 'window-3 300'
  assert_output --regexp 'file=/tmp/shmcheck.* ok'
}

@test "Open MPI 3.1.0 and 5.0: the disk store, on one node of two" {
  site grow=no
  for mpi in "$OPENMPI_3 window-3" "$OPENMPI_5 window-5"; do
    run with "${mpi% *}" '-w n2,n3 --ntasks-per-node=2 --shmcheck=per-rank=100M' "${mpi#* } 100"
    assert_line --regexp '^n2: .* file=/tmp/shmcheck.* ok'
    assert_line --regexp '^n3: .* file=/dev/shm/shmcheck.* ok'
  done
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

@test "Apptainer runs as it does without the plugin, and sees the grown /dev/shm" {
  as_user 'mkdir -p image/{usr,etc,dev,proc,sys,tmp,mnt,var/tmp}; for link in bin lib lib64; do ln -s usr/$link image/$link; done
    cp /etc/passwd /etc/group image/etc'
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
