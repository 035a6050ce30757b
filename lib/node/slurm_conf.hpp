// Slurm's configuration files, for what neither SPANK nor a call-free launch can tell.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/bytes.hpp"

namespace shmcheck {

class SlurmConf {
 public:
  /// Keys are lower case.
  using Settings = std::map<std::string, std::string, std::less<>>;

  /// slurm.conf where Slurm itself looks for it, the configless cache included.
  static std::optional<SlurmConf> find();
  static std::optional<SlurmConf> find_cgroup_conf();
  static std::optional<SlurmConf> read(const std::string& path);

  const std::string& path() const { return path_; }

  /// A setting outside node and partition lines. `key` is lower case.
  std::string_view setting(std::string_view key, std::string_view otherwise = "") const;

  /// What the NodeName lines, DEFAULT included, say of one node.
  std::optional<Settings> node(std::string_view name) const;
  /// Likewise for a partition; an empty name means the default one.
  std::optional<Settings> partition(std::string_view name) const;

  const Settings& settings() const { return global_; }
  const std::vector<Settings>& node_lines() const { return nodes_; }
  const std::vector<Settings>& partition_lines() const { return partitions_; }
  const std::vector<Settings>& node_sets() const { return node_sets_; }

  /// The first thing that Slurm too would refuse, or that is past a limit. The rest is still read.
  const std::optional<std::string>& problem() const { return problem_; }

  /// The NodeName of the machine called `host`, or else `host`.
  std::string node_name_of(std::string_view host) const;

  std::string tmp_fs(std::string_view node_name, std::string_view host) const;
  Bytes tmp_disk(std::string_view node_name) const;

 private:
  void add_file(const std::string& path, std::string_view text,
                std::vector<std::string>& open_files);
  Result<void> include(std::string_view name, std::vector<std::string>& open_files);
  Result<void> add_line(std::string_view line);

  std::string path_;
  Settings global_;
  Settings node_defaults_, partition_defaults_;
  std::vector<Settings> nodes_, partitions_, node_sets_;
  std::size_t included_files_ = 0;
  std::optional<std::string> problem_;
};

/// Slurm takes a relative name to lie in the directory of the file that gives it.
std::string path_beside(const std::string& file, std::string_view name);

/// What an include line of plugstack.conf names. slurm.conf's takes no wildcards.
std::vector<std::string> matching_paths(const std::string& pattern);

/// Empty when unset.
std::string_view value_of(const SlurmConf::Settings& settings, std::string_view key);

/// A number as slurm.conf spells it: decimal, octal or hex, and times 1024 after a "k".
std::optional<std::uint64_t> conf_number(std::string_view text);
/// Such a number of MiB; 0 when unset.
Bytes conf_size(std::string_view text);
bool conf_flag(std::string_view text);

}  // namespace shmcheck
