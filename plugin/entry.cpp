// The C edge. No exception crosses it, and no hook returns an error: from slurmstepd or the epilog,
// an error drains the node.
#include "plugin/hooks.hpp"
#include "plugin/option.hpp"

#pragma GCC visibility push(default)
extern "C" {
// In C++, constants are local unless declared extern first.
extern const char plugin_name[], plugin_type[];
extern const unsigned int plugin_version, spank_plugin_version;
SPANK_PLUGIN(shmcheck, 1)
}
#pragma GCC visibility pop

namespace {

using namespace shmcheck;

int run(void (*hook)(const Spank&), spank_t handle, int argc, char** argv) noexcept {
  try {
    hook(Spank(handle, argc, argv));
  } catch (const std::exception& error) {
    log_fault(error.what());
  }
  return ESPANK_SUCCESS;
}

void init(const Spank& spank) {
  if (spank_context() == S_CTX_SLURMD) return start_slurmd(spank);
  if (spank_context() == S_CTX_JOB_SCRIPT) return;
  register_option(spank);
  if (is_client()) start_client(spank);
}

void init_post_opt(const Spank& spank) { is_client() ? submit(spank) : prepare_step(spank); }
void finish(const Spank& spank) {
  if (!is_client()) end_step(spank);
}

}  // namespace

#define SHMCHECK_HOOK(name, hook)                                                            \
  extern "C" [[gnu::visibility("default")]] int slurm_spank_##name(spank_t handle, int argc, \
                                                                   char** argv) {            \
    return run(hook, handle, argc, argv);                                                    \
  }

SHMCHECK_HOOK(init, init)
SHMCHECK_HOOK(init_post_opt, init_post_opt)
SHMCHECK_HOOK(user_init, set_forecast_variables)
SHMCHECK_HOOK(task_init_privileged, judge_node)
SHMCHECK_HOOK(task_init, start_task)
SHMCHECK_HOOK(task_exit, end_task)
SHMCHECK_HOOK(exit, finish)
SHMCHECK_HOOK(job_epilog, end_job)
