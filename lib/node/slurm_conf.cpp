#include "node/slurm_conf.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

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

/// Adds a line of the file to `line`, without its comment and escapes. True where it is continued.
bool append_piece(std::string& line, std::string_view piece) {
  for (auto at = piece.find_first_of("#\\"); at != std::string_view::npos;
       at = piece.find_first_of("#\\")) {
    line += piece.substr(0, at);
    if (piece[at] == '#') return false;
    const auto rest = trim(piece.substr(at + 1));
    if (rest.empty() || (rest.starts_with('#') && piece[at + 1] != '#')) return true;
    line += piece[at + 1];
    piece.remove_prefix(at + 2);
  }
  line += piece;
  return false;
}

/// Blanks may surround the equals sign, and values may be quoted. Returns what is not such a pair.
std::string_view read_pairs(std::string_view rest, SlurmConf::Settings& pairs) {
  for (auto pair = key_value(rest); pair.value; pair = key_value(rest)) {
    if (pair.key.find_first_of(" \t") != std::string_view::npos) break;
    const bool in_quotes = pair.value->starts_with('"');
    rest = pair.value->substr(in_quotes ? 1 : 0);
    const auto value = rest.substr(0, rest.find_first_of(in_quotes ? "\"" : " \t"));
    pairs[same_word(pair.key, "feature") ? "features" : lower(pair.key)] = value;
    rest.remove_prefix(std::min(value.size() + 1, rest.size()));
  }
  return trim(rest);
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

std::optional<std::uint64_t> conf_number(std::string_view text) {
  const bool in_kilo = text.ends_with('k') || text.ends_with('K');
  if (in_kilo) text.remove_suffix(1);
  const auto number = text.starts_with("0x") ? to_number(text.substr(2), 16)
                                             : to_number(text, text.starts_with('0') ? 8 : 10);
  return number && in_kilo ? times(*number, 1024) : number;
}

Bytes conf_size(std::string_view text) { return times(conf_number(text).value_or(0), MiB); }

bool conf_flag(std::string_view text) {
  return same_word(text, "yes") || same_word(text, "up") || same_word(text, "true") || text == "1";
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
  const auto text = read_file(path);
  if (!text) return std::nullopt;
  SlurmConf conf;
  conf.path_ = path;
  std::vector<std::string> open_files;
  conf.add_file(path, *text, open_files);
  return conf;
}

void SlurmConf::add_file(const std::string& path, std::string_view text,
                         std::vector<std::string>& open_files) {
  open_files.push_back(path);
  const auto pieces = lines(text);
  for (std::size_t at = 0; at < pieces.size();) {
    const std::size_t number = at + 1;
    std::string line;
    while (append_piece(line, pieces[at++]) && at < pieces.size()) {
    }
    const auto content = trim(line);
    const auto first_word = content.substr(0, content.find_first_of(" \t"));
    const auto added = same_word(first_word, "include")
                           ? include(trim(content.substr(first_word.size())), open_files)
                           : add_line(content);
    if (!added && !problem_) {
      problem_ = fmt::format("{} line {}: {}", quoted_text(path), number, added.error());
    }
  }
  open_files.pop_back();
}

Result<void> SlurmConf::include(std::string_view name, std::vector<std::string>& open_files) {
  constexpr std::size_t deepest = 16;
  constexpr std::size_t most_files = 1000;
  if (name.find('*') != std::string_view::npos) {
    if (lower(setting("debugflags")).find("glob_silence") != std::string::npos) return {};
    return refuse("Include takes no wildcards; name each file");
  }
  const auto path = replaced(path_beside(path_, name), "%c", lower(setting("clustername")));
  if (std::ranges::find(open_files, path) != open_files.end()) {
    return refuse("{} includes itself; remove that Include", quoted_text(name));
  }
  if (open_files.size() > deepest || ++included_files_ > most_files) {
    return refuse("Include is limited to a depth of {} and to {} files; merge some", deepest,
                  most_files);
  }
  const auto text = read_file(path);
  if (!text) {
    return refuse("cannot read {}: {}; correct that Include", quoted_text(path),
                  std::strerror(errno));
  }
  add_file(path, *text, open_files);
  return {};
}

Result<void> SlurmConf::add_line(std::string_view line) {
  const auto kind = lower(key_value(line).key);
  const bool is_entry = kind == "nodename" || kind == "partitionname" || kind == "nodeset";
  Settings entry;
  const auto rest = read_pairs(line, is_entry ? entry : global_);
  if (kind == "nodename") {
    add_entry(std::move(entry), kind, node_defaults_, nodes_);
  } else if (kind == "partitionname") {
    add_entry(std::move(entry), kind, partition_defaults_, partitions_);
  } else if (is_entry) {
    node_sets_.push_back(std::move(entry));
  }
  if (!rest.empty()) return refuse("{} is not KEY=VALUE; correct it", quoted_text(rest));
  return {};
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
  const auto found = std::find_if(partitions_.rbegin(), partitions_.rend(), [&](const auto& entry) {
    return name.empty() ? conf_flag(value_of(entry, "default"))
                        : value_of(entry, "partitionname") == name;
  });
  return found == partitions_.rend() ? std::nullopt : std::optional(*found);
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

std::string SlurmConf::tmp_fs(std::string_view node_name, std::string_view host) const {
  return replaced(replaced(std::string(setting("tmpfs", "/tmp")), "%n", node_name), "%h", host);
}

Bytes SlurmConf::tmp_disk(std::string_view node_name) const {
  const auto settings = node(node_name);
  return settings ? conf_size(value_of(*settings, "tmpdisk")) : 0;
}

}  // namespace shmcheck
