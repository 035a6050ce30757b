// Holds shared memory that is no MPI's window, in two processes.
//
//   segment memfd|sysv MIB SECONDS
//
// It fills the memory, prints "ok", and holds it. "segment many COUNT 0" leaves COUNT small SysV
// segments behind.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

static void* attach(const char* kind, size_t size) {
  if (strcmp(kind, "memfd") == 0) {
    const int file = memfd_create("segment", 0);
    if (ftruncate(file, (off_t)size) != 0) return MAP_FAILED;
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  }
  const int id = shmget(IPC_PRIVATE, size, 0600);
  void* memory = shmat(id, NULL, 0);  // fails with the same value as mmap
  shmctl(id, IPC_RMID, NULL);
  return memory;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const size_t amount = strtoul(argv[2], NULL, 10);
  if (strcmp(argv[1], "many") == 0) {
    for (size_t made = 0; made < amount; ++made) (void)shmget(IPC_PRIVATE, 4096, 0600);
    return 0;
  }
  char* memory = attach(argv[1], amount << 20);
  if (memory == MAP_FAILED) {
    perror(argv[1]);
    return 1;
  }
  const pid_t child = fork();
  const size_t half = amount << 19;
  memset(memory + (child == 0 ? half : 0), 1, half);
  if (child != 0) puts("ok");
  (void)fflush(stdout);
  sleep((unsigned)strtoul(argv[3], NULL, 10));
  int status = 0;
  return child != 0 && (waitpid(child, &status, 0) < 0 || status != 0);
}
