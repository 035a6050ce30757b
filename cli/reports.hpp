// What each subcommand found. Its own file prints that as text, and output/ as JSON or metrics.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/job.hpp"
#include "store/records.hpp"

namespace shmcheck {

struct Estimate {
  Job job;
  ClusterNode node;
  Verdict verdict;
  Footprint footprint;  ///< for the job's own library, where the plugin's covers every one
  Bytes gadget4_check = 0;
  std::vector<std::string> sbatch_flags;
};

struct NodeGroup {
  Verdict verdict;
  std::vector<std::string> names;
};

struct Survey {
  std::vector<NodeGroup> groups;
  std::size_t fitting = 0;
  std::size_t total = 0;
  bool fits = false;  ///< whether as many fit as the job needs
  std::vector<std::string> unknowns;
};

struct NodeStatus {
  std::string name;
  FileSystem shm;
  Bytes site_size = 0;
  Bytes unaccounted = 0;
  std::string tmp_fs;
  FileSystem tmp;
  Bytes tmp_disk = 0;
  Bytes total_memory = 0;
  Bytes free_memory = 0;
  NodeRecord totals;
  std::vector<JobRecord> jobs;
  std::vector<std::string> stray_directories;
  bool disabled = false;
  std::vector<std::string> problems;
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
  std::vector<std::uint32_t> released;
  std::vector<std::uint32_t> running;
  std::vector<std::string> removed_directories;
  Bytes shm_before = 0;
  Bytes shm_after = 0;
  std::vector<std::string> problems;
};

void print_json(const Estimate& estimate);
void print_json(const Survey& survey);
void print_json(const NodeStatus& status);
void print_json(const std::vector<Finding>& findings);
void print_json(const Cleaning& cleaning);

void print_metrics(const NodeStatus& status);

}  // namespace shmcheck
