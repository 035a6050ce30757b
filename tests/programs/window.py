"""Fills 100 MiB a rank of one shared-memory window, through mpi4py."""

from mpi4py import MPI

SIZE = 100 << 20

node = MPI.COMM_WORLD.Split_type(MPI.COMM_TYPE_SHARED)
window = MPI.Win.Allocate_shared(SIZE, 1, comm=node)
window.Shared_query(node.rank)[0][:] = bytes([node.rank + 1]) * SIZE
node.Barrier()
neighbour = (node.rank + 1) % node.size
assert window.Shared_query(neighbour)[0][SIZE - 1] == neighbour + 1
if node.rank == 0:
    print(f"ranks={node.size} ok")
window.Free()
