// Checks that hold on any machine of the cluster.
#include <dlfcn.h>
#include <unistd.h>

#include "cli/doctor/checks.hpp"
#include "cli/input/site.hpp"
#include "cli/input/slurm_command.hpp"
#include "model/text.hpp"
#include "node/limits.hpp"

namespace shmcheck {
namespace {

/// Slurm looks for a bare name in PluginDir, whose default only the controller can tell.
std::string plugin_path(const SlurmConf& conf, const std::string& name) {
  if (name.starts_with('/')) return name;
  std::string directories(conf.setting("plugindir"));
  if (directories.empty()) {
    const auto line = run_slurm_command("scontrol show config | grep ^PluginDir");
    directories = key_value(line).value.value_or("");
  }
  std::string path = name;
  for (const auto directory : split(directories, ":")) {
    path = fmt::format("{}/{}", directory, name);
    if (access(path.c_str(), F_OK) == 0) break;
  }
  return path;
}

Finding check_build(const std::string& path) {
  void* plugin = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const auto* version =
      plugin != nullptr ? static_cast<const unsigned*>(dlsym(plugin, "plugin_version")) : nullptr;
  if (version == nullptr) {
    return {"build", Level::failure, fmt::format("Slurm cannot load the plugin: {}", dlerror()),
            "install it there, or correct the path in plugstack.conf"};
  }
  const auto built_for = fmt::format("{}.{:02}", *version >> 16U & 0xffU, *version >> 8U & 0xffU);
  const auto answer = run_slurm_command("scontrol --version");
  const auto running = trim(std::string_view(answer).substr(answer.rfind(' ') + 1));
  if (running.starts_with(built_for))
    return {"build", Level::ok, fmt::format("{} is built for Slurm {}", path, built_for)};
  return {"build", Level::failure,
          fmt::format("{} is built for Slurm {}, but this is {}", path, built_for, running),
          "rebuild it against this Slurm, install it and restart slurmd"};
}

Finding check_site_line(const PlugstackLine& line) {
  const auto policy = line.policy();
  if (!policy)
    return {"site-line", Level::failure, policy.error(),
            fmt::format("correct {}; until then the plugin is off", line.file)};
  if (line.required) {
    return {"site-line", Level::warning,
            "the plugin is required, so after a Slurm upgrade no job starts until it is rebuilt",
            fmt::format("write optional in {}", line.file)};
  }
  if (policy->dry_run) {
    return {"site-line", Level::warning, "dry-run=yes: decisions are logged, and no job is helped",
            fmt::format("remove it from {} once the log looks right", line.file)};
  }
  return {"site-line", Level::ok,
          line.arguments.empty() ? "all defaults" : join(line.arguments, " ")};
}

}  // namespace

void check_plugin(const SlurmConf& conf, Findings& findings) {
  const auto site_lines = find_site_lines(conf);
  if (site_lines.empty()) {
    findings.push_back({"listed", Level::failure,
                        fmt::format("{} does not load shmcheck", plugstack_path(conf)),
                        "add the line `optional shmcheck.so`, with the full path if it is not in "
                        "PluginDir, and restart slurmd"});
    return;
  }
  const auto& line = site_lines.front();
  if (site_lines.size() > 1) {
    findings.push_back(
        {"listed", Level::failure,
         fmt::format("shmcheck is loaded by {} and again by {}", line.file, site_lines[1].file),
         "keep one line"});
  } else {
    findings.push_back({"listed", Level::ok, fmt::format("{} loads shmcheck", line.file)});
  }
  findings.push_back(check_build(plugin_path(conf, line.plugin)));
  findings.push_back(check_site_line(line));
  for (const auto& name : line.policy().value_or(SitePolicy{}).partitions) {
    if (conf.partition(name)) continue;
    findings.push_back(
        {"partitions", Level::failure,
         fmt::format("partitions= names {}, which slurm.conf does not have", quoted_text(name)),
         fmt::format("spell it in {} as `sinfo` does", line.file)});
  }
}

void check_memory_limits(const SlurmConf& conf, Findings& findings) {
  if (!read_scheduling(conf, "").grants_memory) {
    findings.push_back(
        {"memory-limits", Level::warning,
         "Slurm grants no memory, so /dev/shm grows only for jobs that declare a size",
         "add _Memory to SelectTypeParameters, as in CR_Core_Memory"});
  } else if (!contains(lower(conf.setting("taskplugin")), "cgroup") ||
             !read_confinement().constrains_memory) {
    findings.push_back({"memory-limits", Level::warning,
                        "memory limits are not enforced, so one job can fill a grown /dev/shm",
                        "add task/cgroup to TaskPlugin, and ConstrainRAMSpace=yes to cgroup.conf"});
  } else {
    findings.push_back({"memory-limits", Level::ok, "enforced by cgroups"});
  }
}

void check_prolog_flags(const SlurmConf& conf, Findings& findings) {
  if (!contains(lower(conf.setting("prologflags")), "runinjob")) return;
  findings.push_back({"prolog-flags", Level::warning,
                      "under PrologFlags=RunInJob, a job's extern step cleans up in place of an "
                      "epilog; if that step is killed, "
                      "the clean-up waits for a later job's end",
                      "run `shmcheck clean` from the HealthCheckProgram, or drop RunInJob"});
}

}  // namespace shmcheck
