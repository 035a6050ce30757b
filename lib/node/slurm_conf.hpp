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

  /// The NodeName of the machine called `host`, or else `host`.
  std::string node_name_of(std::string_view host) const;
  std::string first_node_name() const;

  std::string tmp_fs(std::string_view node_name, std::string_view host) const;
  Bytes tmp_disk(std::string_view node_name) const;

 private:
  bool include(const std::string& path, int depth);
  void add_line(std::string_view line);

  std::string path_;
  Settings global_;
  Settings node_defaults_, partition_defaults_;
  std::vector<Settings> nodes_, partitions_;
};

/// Slurm takes a relative name to lie in the directory of the file that gives it.
std::string path_beside(const std::string& file, std::string_view name);

/// What an Include line with wildcards names.
std::vector<std::string> matching_paths(const std::string& pattern);

/// Empty when unset.
std::string_view value_of(const SlurmConf::Settings& settings, std::string_view key);

}  // namespace shmcheck
