// Two SPANK plugins for the benchmark, listed before and after another. The first notes the time
// as it is loaded and as each hook starts, and the last writes "JOB.STEP HOOK TASK NANOSECONDS" for
// what ran between.
#include <fcntl.h>
#include <slurm/spank.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#if IS_LAST
SPANK_PLUGIN(stopwatch_last, 1)
#else
SPANK_PLUGIN(stopwatch_first, 1)
#endif

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

// The two plugins share nothing but the process, so the time passes through its environment.
static long tick(void) {
  static char started[64] = "STOPWATCH=";
  if (!IS_LAST) {
    putenv(started);
    return snprintf(started + 10, sizeof started - 10, "%ld", now());
  }
  const long end = now();
  const char* start = getenv("STOPWATCH");
  return start != NULL ? end - strtol(start, NULL, 10) : 0;
}

static long loading;
__attribute__((constructor)) static void load(void) { loading = tick(); }

static int lap(spank_t spank, const char* hook) {
  if (!spank_remote(spank)) return 0;
  const long elapsed = tick();
  if (!IS_LAST) return 0;
  uint32_t job = 0;
  uint32_t step = 0;
  int task = 0;
  spank_get_item(spank, S_JOB_ID, &job);
  spank_get_item(spank, S_JOB_STEPID, &step);
  spank_get_item(spank, S_TASK_ID, &task);
  const int log = open("/mnt/home/laps", O_WRONLY | O_APPEND | O_CLOEXEC);
  if (loading > 0) dprintf(log, "%u.%u load 0 %ld\n", job, step, loading);
  loading = 0;
  dprintf(log, "%u.%u %s %d %ld\n", job, step, hook, task, elapsed);
  close(log);
  return 0;
}

#define HOOK(name)                                               \
  int slurm_spank_##name(spank_t spank, int argc, char** argv) { \
    (void)argc, (void)argv;                                      \
    return lap(spank, #name);                                    \
  }

HOOK(init)
HOOK(init_post_opt)
HOOK(user_init)
HOOK(task_init_privileged)
HOOK(task_init)
HOOK(task_exit)
HOOK(exit)
