#include "node/slurm_conf.hpp"

#include <glob.h>
#include <unistd.h>

#include <cstdlib>

#include "model/hostlist.hpp"
#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The KEY=VALUE pairs of a line. Blanks may surround the equals sign, and values may be quoted.
SlurmConf::Settings read_pairs(std::string_view rest) {
  SlurmConf::Settings pairs;
  for (auto pair = key_value(rest); pair.value; pair = key_value(rest)) {
    const bool in_quotes = pair.value->starts_with('"');
    rest = pair.value->substr(in_quotes ? 1 : 0);
    const auto value = rest.substr(0, rest.find_first_of(in_quotes ? "\"" : " \t"));
    pairs[lower(pair.key)] = value;
    rest.remove_prefix(std::min(value.size() + 1, rest.size()));
  }
  return pairs;
}

void add_entry(SlurmConf::Settings entry, std::string_view name, SlurmConf::Settings& defaults,
               std::vector<SlurmConf::Settings>& entries) {
  entry.insert(defaults.begin(), defaults.end());
  if (same_word(value_of(entry, name), "default")) {
    defaults = std::move(entry);
  } else {
    entries.push_back(std::move(entry));
  }
}

std::string slurm_conf_path() {
  if (const char* named = std::getenv("SLURM_CONF")) return named;
  return access(SHMCHECK_SLURM_CONF, F_OK) == 0 ? SHMCHECK_SLURM_CONF
                                                : "/run/slurm/conf/slurm.conf";
}

}  // namespace

std::string path_beside(const std::string& file, std::string_view name) {
  return (name.starts_with('/') ? "" : file.substr(0, file.rfind('/') + 1)).append(name);
}

std::string_view value_of(const SlurmConf::Settings& settings, std::string_view key) {
  const auto found = settings.find(key);
  return found == settings.end() ? std::string_view() : found->second;
}

std::vector<std::string> matching_paths(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::optional<SlurmConf> SlurmConf::find() { return read(slurm_conf_path()); }

std::optional<SlurmConf> SlurmConf::find_cgroup_conf() {
  return read(path_beside(slurm_conf_path(), "cgroup.conf"));
}

std::optional<SlurmConf> SlurmConf::read(const std::string& path) {
  SlurmConf conf;
  conf.path_ = path;
  if (!conf.include(path, 0)) return std::nullopt;
  return conf;
}

bool SlurmConf::include(const std::string& path, int depth) {
  constexpr int deepest = 8;
  const auto text = depth < deepest ? read_file(path) : std::nullopt;
  if (!text) return false;
  std::string line;
  for (const auto piece : lines(*text)) {
    line += trim(piece.substr(0, piece.find('#')));
    if (line.ends_with('\\')) {
      line.back() = ' ';
      continue;
    }
    if (const auto parts = words(line); parts.size() == 2 && same_word(parts[0], "include")) {
      const auto pattern = replaced(path_beside(path_, parts[1]), "%c", setting("clustername"));
      for (const auto& included : matching_paths(pattern)) include(included, depth + 1);
    } else {
      add_line(line);
    }
    line.clear();
  }
  return true;
}

void SlurmConf::add_line(std::string_view line) {
  const auto first_key = key_value(line).key;
  if (same_word(first_key, "nodename")) {
    add_entry(read_pairs(line), "nodename", node_defaults_, nodes_);
  } else if (same_word(first_key, "partitionname")) {
    add_entry(read_pairs(line), "partitionname", partition_defaults_, partitions_);
  } else {
    for (auto& [key, value] : read_pairs(line)) global_[key] = std::move(value);
  }
}

std::string_view SlurmConf::setting(std::string_view key, std::string_view otherwise) const {
  const auto value = value_of(global_, key);
  return value.empty() ? otherwise : value;
}

std::optional<SlurmConf::Settings> SlurmConf::node(std::string_view name) const {
  for (const auto& entry : nodes_) {
    if (host_index(value_of(entry, "nodename"), name)) return entry;
  }
  return std::nullopt;
}

std::optional<SlurmConf::Settings> SlurmConf::partition(std::string_view name) const {
  for (const auto& entry : partitions_) {
    if (name.empty() ? same_word(value_of(entry, "default"), "yes")
                     : value_of(entry, "partitionname") == name) {
      return entry;
    }
  }
  return std::nullopt;
}

std::string SlurmConf::node_name_of(std::string_view host) const {
  for (const auto& entry : nodes_) {
    const auto index = host_index(value_of(entry, "nodehostname"), host);
    if (!index) continue;
    const auto names = expand_hosts(value_of(entry, "nodename"));
    if (names && *index < names->size()) return (*names)[*index];
  }
  return std::string(host);
}

std::string SlurmConf::first_node_name() const {
  const auto names = expand_hosts(nodes_.empty() ? "" : value_of(nodes_.front(), "nodename"));
  return names && !names->empty() ? names->front() : "";
}

std::string SlurmConf::tmp_fs(std::string_view node_name, std::string_view host) const {
  return replaced(replaced(std::string(setting("tmpfs", "/tmp")), "%n", node_name), "%h", host);
}

Bytes SlurmConf::tmp_disk(std::string_view node_name) const {
  const auto settings = node(node_name);
  return settings ? parse_size(value_of(*settings, "tmpdisk")).value_or(0) : 0;
}

}  // namespace shmcheck
