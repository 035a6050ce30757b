#include "cli/input/site.hpp"

#include <set>

#include "cli/input/cluster_fields.hpp"
#include "cli/input/slurm_flags.hpp"
#include "controller/built_release.hpp"
#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

/// Each file is read once, which also ends a circle of includes.
void read_plugstack(const std::string& path, std::set<std::string>& seen,
                    std::vector<PlugstackLine>& found) {
  if (!seen.insert(real_path(path)).second) return;
  const auto text = read_file(path).value_or("");
  for (const auto line : lines(text)) {
    const auto parts = words(line.substr(0, line.find('#')));
    if (parts.size() < 2) continue;
    const std::string target(parts[1]);
    if (parts[0] == "include") {
      for (const auto& file : matching_paths(path_beside(path, target)))
        read_plugstack(file, seen, found);
    } else if (target.substr(target.rfind('/') + 1).starts_with("shmcheck")) {
      found.push_back({path, parts[0] == "required", target, {parts.begin() + 2, parts.end()}});
    }
  }
}

}  // namespace

std::string plugstack_path(const SlurmConf& conf) {
  return path_beside(conf.path(), conf.setting("plugstackconfig", "plugstack.conf"));
}

std::vector<PlugstackLine> find_site_lines(const SlurmConf& conf) {
  std::vector<PlugstackLine> found;
  std::set<std::string> seen;
  read_plugstack(plugstack_path(conf), seen, found);
  return found;
}

Scheduling read_scheduling(const SlurmConf& conf, std::string_view partition) {
  const Scheduling usual =
      read_settings(Fields(conf.settings()), Source::slurm_conf, built_release())
          .value_or(SlurmCluster{})
          .scheduling;
  const auto line = conf.partition(partition).value_or(SlurmConf::Settings{});
  return read_partition(Fields(line), usual).value_or(Partition{.scheduling = usual}).scheduling;
}

}  // namespace shmcheck
