// The KEY=VALUE fields of a node, a partition or a cluster, from slurm.conf or from scontrol.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "node/slurm_conf.hpp"

namespace shmcheck {

/// A view: what it was made from must outlive it.
class Fields {
 public:
  explicit Fields(const SlurmConf::Settings& settings) : pairs_(settings.begin(), settings.end()) {}

  /// Words such as "RealMemory=64000", or with `by_line`, lines such as "SelectType =
  /// select/linear".
  explicit Fields(std::string_view text, bool by_line = false);

  /// The first value, in any case of `key`, as free text comes after every field that is read.
  /// Empty where it is unset, or is scontrol's word for that.
  std::string_view operator[](std::string_view key) const;

  /// None where it is unset or unlimited. One that is not a number is noted as the problem.
  std::optional<std::uint32_t> number(std::string_view key);

  const std::optional<std::string>& problem() const { return problem_; }

 private:
  std::vector<std::pair<std::string_view, std::string_view>> pairs_;
  std::optional<std::string> problem_;
};

}  // namespace shmcheck
