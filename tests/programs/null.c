// A SPANK plugin with shmcheck's hooks, all empty: the least that any such plugin can cost.
#include <slurm/spank.h>

SPANK_PLUGIN(null, 1)

#define HOOK(name)                                               \
  int slurm_spank_##name(spank_t spank, int argc, char** argv) { \
    (void)spank, (void)argc, (void)argv;                         \
    return 0;                                                    \
  }

HOOK(init)
HOOK(init_post_opt)
HOOK(user_init)
HOOK(task_init_privileged)
HOOK(task_init)
HOOK(task_exit)
HOOK(exit)
HOOK(job_epilog)
