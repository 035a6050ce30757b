// Allocates shared-memory windows on each node, fills them and reads a neighbour's part.
//
//   window [-b] [-n COUNT] [-t] [-N] [-g] [-f] [-s SECONDS] SIZE
//
// SIZE is each rank's part of each window, in MiB, or in bytes with -b. -t touches one page in
// 4096, -N asks for a non-contiguous window, -s holds the windows, and -g first checks the free
// space of /dev/shm, as Gadget-4 does. -f allocates all windows before it touches any. Each node
// prints one line that ends in "ok".
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { page = 4096, most_windows = 1000 };

static off_t file_size;

// Takes the place of libc's, to see the size that the MPI gives a window's file.
int ftruncate(int fd, off_t length) {
  file_size = length;
  return (int)syscall(SYS_ftruncate, fd, length);
}

static void print_backing_file(const void* address) {
  FILE* maps = fopen("/proc/self/maps", "r");
  char line[1024];
  while (maps != NULL && fgets(line, sizeof line, maps) != NULL) {
    char* dash = NULL;
    const unsigned long start = strtoul(line, &dash, 16);
    const unsigned long end = strtoul(dash + 1, NULL, 16);
    const char* path = strchr(line, '/');
    if (path != NULL && start <= (unsigned long)address && (unsigned long)address < end) {
      printf(" file=%.*s", (int)strcspn(path, " \n"), path);
    }
  }
}

static void fail(const char* why) {
  puts(why);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  long unit = 1L << 20;
  long count = 1;
  long stride = page;
  long hold = 0;
  int checks_space = 0;
  int allocates_first = 0;
  for (int option = 0; (option = getopt(argc, argv, "bn:tNgfs:")) != -1;) {
    if (option == 'b') unit = 1;
    if (option == 'n') count = strtol(optarg, NULL, 10);
    if (option == 't') stride *= page;
    if (option == 'N') MPI_Info_set(info, "alloc_shared_noncontig", "true");
    if (option == 'g') checks_space = 1;
    if (option == 'f') allocates_first = 1;
    if (option == 's') hold = strtol(optarg, NULL, 10);
  }
  if (optind == argc || count < 1 || count > most_windows) fail("bad arguments");
  const long size = strtol(argv[optind], NULL, 10) * unit;

  MPI_Comm node = MPI_COMM_NULL;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank);
  MPI_Comm_size(node, &ranks);
  struct statvfs shm;
  if (checks_space &&
      (statvfs("/dev/shm", &shm) != 0 || (long)(shm.f_bavail * shm.f_bsize) < size * ranks)) {
    fail("not enough free space in /dev/shm");
  }
  MPI_Barrier(node);

  static MPI_Win windows[most_windows];
  static char* parts[most_windows];
  for (long index = 0, allocated = 0; index < count; ++index) {
    for (; allocated < (allocates_first ? count : index + 1); ++allocated) {
      MPI_Win_allocate_shared(size, 1, info, node, &parts[allocated], &windows[allocated]);
    }
    char* mine = parts[index];
    for (long at = 0; at < size; at += stride) mine[at] = (char)(rank + 1);
    MPI_Barrier(node);
    const int neighbour = (rank + 1) % ranks;
    char* theirs = NULL;
    MPI_Aint their_size = 0;
    int displacement = 0;
    MPI_Win_shared_query(windows[index], neighbour, &their_size, &displacement, &theirs);
    for (long at = 0; at < size; at += stride) {
      if (theirs[at] != (char)(neighbour + 1)) fail("read the wrong value");
    }
  }
  MPI_Barrier(node);
  if (rank == 0) {
    char host[256];
    gethostname(host, sizeof host);
    printf("%s: ranks=%d size=%ld", host, ranks, (long)file_size);
    print_backing_file(parts[0]);
    puts(" ok");
    (void)fflush(stdout);
  }
  sleep((unsigned)hold);
  for (long index = 0; index < count; ++index) MPI_Win_free(&windows[index]);
  MPI_Finalize();
  return 0;
}
