// What `node`, `doctor` and `clean` found. Their own files print that as text, and output/ as JSON
// or metrics.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/leftovers.hpp"
#include "model/records.hpp"
#include "node/memory.hpp"
#include "node/this_node.hpp"

namespace shmcheck {

struct JobStatus {
  JobRecord record;
  std::optional<Bytes> used;
  std::optional<Bytes> peak() const { return std::max(used, record.peak); }
};

struct NodeStatus {
  ThisNode node;
  Memory memory;
  FileSystem shm{};
  Bytes site_size = 0;
  std::string disk_path{};
  FileSystem disk{};
  NodeRecord totals{};
  std::uint64_t faults = 0;
  std::vector<JobStatus> jobs{};
  Bytes unaccounted = 0;
  std::vector<OwnersLeftovers> leftovers{};
  std::vector<std::string> stray_directories{};
  bool disabled = false;
  std::vector<std::string> problems{};
};

enum class Level { ok, warning, failure };

constexpr std::string_view level_name(Level level) {
  if (level == Level::ok) return "ok";
  return level == Level::warning ? "warning" : "failure";
}

struct Finding {
  std::string_view check;
  Level level = Level::ok;
  std::string text;
  std::string fix;
};

struct Cleaning {
  std::vector<std::uint32_t> released{};
  std::vector<std::uint32_t> running{};
  std::vector<std::string> removed_directories{};
  std::vector<Entry> removed_leftovers{};
  Bytes shm_before = 0;
  Bytes shm_after = 0;
  std::vector<std::string> problems{};
};

void print_json(const NodeStatus& status);
void print_json(const std::vector<Finding>& findings);
void print_json(const Cleaning& cleaning);

void print_metrics(const NodeStatus& status);

}  // namespace shmcheck
