// A SPANK plugin that holds each step's launch until the test opens the gate.
#include <fcntl.h>
#include <slurm/spank.h>
#include <unistd.h>

SPANK_PLUGIN(gate, 1)

int slurm_spank_init(spank_t spank, int argc, char** argv) {
  (void)argc, (void)argv;
  if (!spank_remote(spank)) return 0;
  close(creat("/mnt/home/gate-reached", 0600));
  for (int round = 0; round < 3000 && access("/mnt/home/gate-open", F_OK) != 0; ++round) {
    usleep(10000);
  }
  return 0;
}
