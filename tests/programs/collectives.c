// The MPI workloads of the benchmark. Rank 0 prints "NAME VALUE" lines.
//
//   collectives allreduce ROUNDS   microseconds for one small allreduce
//   collectives reduce ROUNDS      seconds and peak MiB of a loop whose root falls behind
//   collectives window MIB         seconds to make, wholly fill and free a window, six times
//   collectives anonymous MIB      the same for private memory on huge pages
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

static int rank;
static int ranks;

static double now_together(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

static void allreduce(long rounds) {
  int sum = 0;
  const double start = now_together();
  for (long round = 0; round < rounds; ++round) {
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  if (sum != ranks * (ranks - 1) / 2) MPI_Abort(MPI_COMM_WORLD, 1);
  if (rank == 0) printf("microseconds %.3f\n", (MPI_Wtime() - start) * 1e6 / (double)rounds);
}

static void reduce(long rounds) {
  enum { length = 24 };
  double part[length] = {0};
  double sum[length];
  const double start = now_together();
  for (long round = 0; round < rounds; ++round) {
    // The root has work of its own, and polls meanwhile, so the others' messages pile up.
    for (const double until = MPI_Wtime() + 2e-6; rank == 0 && MPI_Wtime() < until;) {
      int waiting = 0;
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &waiting, MPI_STATUS_IGNORE);
    }
    MPI_Reduce(part, sum, length, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  }
  const double seconds = now_together() - start;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  long peak = 0;
  MPI_Reduce(&usage.ru_maxrss, &peak, 1, MPI_LONG, MPI_MAX, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("seconds %.3f\npeak-mib %.1f\n", seconds, (double)peak / 1024);
}

static void fill_window(long size) {
  MPI_Win window = MPI_WIN_NULL;
  char* part = NULL;
  MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &part, &window);
  memset(part, 1, size);
  MPI_Barrier(MPI_COMM_WORLD);
  int displacement = 0;
  MPI_Aint their_size = 0;
  MPI_Win_shared_query(window, (rank + 1) % ranks, &their_size, &displacement, &part);
  if (part[0] != 1 || part[size - 1] != 1) MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Win_free(&window);
}

static void fill_anonymous(long size) {
  enum { huge_page = 2 << 20 };
  const long mapped = size + huge_page;
  char* start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* part = start + -(uintptr_t)start % huge_page;
  if (start == MAP_FAILED || madvise(part, size, MADV_HUGEPAGE) != 0) MPI_Abort(MPI_COMM_WORLD, 1);
  memset(part, 1, size);
  MPI_Barrier(MPI_COMM_WORLD);
  munmap(start, mapped);
}

static void cycle(void (*fill)(long), long mib) {
  for (int round = 0; round < 6; ++round) {
    const double start = now_together();
    fill((mib << 20) / ranks);
    const double seconds = now_together() - start;
    if (rank == 0) printf("%s %.4f\n", round == 0 ? "first-seconds" : "warm-seconds", seconds);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc != 3) MPI_Abort(MPI_COMM_WORLD, 2);
  const long amount = strtol(argv[2], NULL, 10);
  if (strcmp(argv[1], "allreduce") == 0) allreduce(amount);
  if (strcmp(argv[1], "reduce") == 0) reduce(amount);
  if (strcmp(argv[1], "window") == 0) cycle(fill_window, amount);
  if (strcmp(argv[1], "anonymous") == 0) cycle(fill_anonymous, amount);
  MPI_Finalize();
  return 0;
}
