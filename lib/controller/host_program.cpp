#include "controller/host_program.hpp"

#include <dlfcn.h>

extern "C" {
char* slurm_get_tmp_fs(char* node_name);
bool slurm_option_isset(void* options, const char* name);
char* slurm_option_get(void* options, const char* name);
void slurm_xfree(void** memory);
}

namespace shmcheck {
namespace {

std::string take(char* allocated) {
  std::string text = allocated != nullptr ? allocated : "";
  slurm_xfree(reinterpret_cast<void**>(&allocated));
  return text;
}

}  // namespace

std::string configured_tmp_fs(std::string node) { return take(slurm_get_tmp_fs(node.data())); }

std::string submitted_option(const char* name) {
  void* options = dlsym(RTLD_DEFAULT, "opt");  // each client's global; slurmstepd has none
  if (options == nullptr || !slurm_option_isset(options, name)) return "";
  return take(slurm_option_get(options, name));
}

}  // namespace shmcheck
