#!/bin/bash
# Starts a job's ranks with srun, or with mpirun where Slurm was built without PMIx.
if srun --mpi=list 2>&1 | grep -q pmix; then exec srun --mpi=pmix "$@"; fi
exec mpirun.openmpi --bind-to none "$@"
