#include "cli/input/job_flags.hpp"

#include <algorithm>
#include <functional>

#include "cli/input/flag_values.hpp"
#include "cli/input/text_file.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

using Uses = std::vector<FlagUse>;
using Names = std::initializer_list<std::string_view>;

auto is_among(Names names, std::optional<bool> is_variable = std::nullopt) {
  return [=](const FlagUse& use) {
    return use.flag != nullptr && std::ranges::find(names, use.flag->name) != names.end() &&
           use.is_variable == is_variable.value_or(use.is_variable);
  };
}

Uses last_of_each(Uses uses) {
  Uses last;
  for (auto& use : uses) {
    if (use.flag == &slurm_flag("tasks-per-node")) use.flag = &slurm_flag("ntasks-per-node");
    if (use.flag != nullptr) std::erase_if(last, is_among({use.flag->name}));
    if (use.flag == nullptr || !is_turned_off(use)) last.push_back(std::move(use));
  }
  return last;
}

/// Of flags that exclude each other, a written one beats a variable, and two of a kind are an
/// error. The command line may still replace a directive on memory, to see what that would give.
Result<void> keep_one(Uses& uses, Names names, JobFlags& flags) {
  if (std::ranges::any_of(uses, is_among(names, false))) std::erase_if(uses, is_among(names, true));
  while (std::ranges::count_if(uses, is_among(names)) > 1) {
    const auto first = std::ranges::find_if(uses, is_among(names));
    const auto second = std::find_if(first + 1, uses.end(), is_among(names));
    const auto clash =
        fmt::format("--{} and --{} exclude each other", first->flag->name, second->flag->name);
    if (first->place.empty() || !second->place.empty() || !first->flag->name.starts_with("mem"))
      return refuse("{}{}; keep one", second->place.empty() ? first->place : second->place, clash);
    flags.uncounted.push_back(
        fmt::format("{}{}, so sbatch refuses the job until this one goes", first->place, clash));
    uses.erase(first);
  }
  return {};
}

/// A hint yields to a flag on threads, unless it is written and that is a variable.
void weigh_hint(Uses& uses, int release) {
  const Names rivals{"ntasks-per-core", "threads-per-core", "extra-node-info"};
  const Names later_rivals{"sockets-per-node", "cores-per-socket"};
  const auto has = [&](Names names, bool is_variable) {
    return std::ranges::any_of(uses, is_among(names, is_variable));
  };
  const bool is_written = has({"hint"}, false);
  if (has(rivals, false) || (release >= 2511 && has(later_rivals, false)) ||
      (!is_written && has(rivals, true))) {
    std::erase_if(uses, is_among({"hint"}));
  } else if (is_written) {
    std::erase_if(uses, is_among(rivals));
    std::erase_if(uses, is_among(later_rivals));
  }
  std::stable_partition(uses.begin(), uses.end(), std::not_fn(is_among({"hint"})));
}

Result<void> weigh_rivals(Uses& uses, int release, JobFlags& flags) {
  weigh_hint(uses, release);
  auto kept = keep_one(uses, {"mem", "mem-per-cpu", "mem-per-gpu"}, flags);
  const auto per_task = std::ranges::find_if(uses, is_among({"tres-per-task"}));
  if (kept && release >= 2405 && per_task != uses.end() &&
      lower(per_task->value).find("cpu") != std::string::npos) {
    kept = keep_one(uses, {"cpus-per-task", "tres-per-task"}, flags);
  }
  if (kept && release >= 2302 && std::ranges::any_of(uses, is_among({"exclusive"}, false))) {
    kept = keep_one(uses, {"exclusive", "oversubscribe"}, flags);
  } else if (const auto first =
                 std::ranges::find_if(uses, is_among({"exclusive", "oversubscribe"}));
             std::ranges::count_if(uses, is_among({"exclusive", "oversubscribe"})) > 1) {
    uses.erase(first);
  }
  return kept;
}

Result<void> apply(JobFlags& flags, const FlagUse& use, int release) {
  const auto& [flag, value, place, is_variable] = use;
  const auto odd =
      flag == nullptr || flag->bearing != Bearing::none ? odd_character(value) : std::nullopt;
  if (odd) return refuse("{}{}", place, *odd);
  if (flag == nullptr) {
    flags.uncounted.push_back(
        fmt::format("{}{} is not one of sbatch's own flags", place, quoted_text(value)));
    const auto [name, given] = key_value(std::string_view(value).substr(2));
    flags.in_force.push_back({std::string(name), std::string(given.value_or(""))});
  } else if (flag->name == "shmcheck") {
    return assign(flags.option, parse_job_option(value)).map_error([&](const auto& why) {
      return use.place + why;
    });
  } else if (flag->bearing != Bearing::none) {
    const auto read = apply_flag(flags.booking, *flag, value);
    if (!read) return refuse("{}--{}: {}", place, flag->name, read.error());
    const JobFlag kept{std::string(flag->name), flag->takes == Takes::nothing ? "" : read->text};
    if (!read->is_counted) flags.uncounted.push_back(place + quoted_text(kept.text()));
    if (flag->since > release) {
      flags.uncounted.push_back(fmt::format("{}--{} is newer than this Slurm", place, flag->name));
    } else if (flag->name == "tres-per-task" && release < 2405) {
      flags.uncounted.push_back(place + "--tres-per-task, whose form differs before Slurm 24.05");
    }
    if (!place.empty() && read->was_respelled) {
      flags.warnings.push_back(
          fmt::format("{}sbatch refuses {}; write {}", place, quoted_text(value), kept.text()));
    }
    if (!kept.value.empty() || flag->takes != Takes::value) flags.in_force.push_back(kept);
  }
  return {};
}

}  // namespace

Uses flags_from_variables(const Environment& environment, int release) {
  Uses uses;
  const auto read = [&](const std::string& variable, const SlurmFlag& flag) {
    const auto value = environment.find(variable);
    if (value && flag.since <= release)
      uses.push_back({&flag, std::string(*value), variable + ": ", true});
  };
  read("SLURM_CLUSTERS", slurm_flag("clusters"));
  read("SLURM_HINT", slurm_flag("hint"));
  read("SLURM_HOSTFILE", slurm_flag("nodefile"));
  for (const auto& flag : slurm_flags()) {
    if (!flag.variable.empty()) read("SBATCH_" + std::string(flag.variable), flag);
  }
  return uses;
}

Result<JobFlags> weigh_flags(Uses uses, int release) {
  JobFlags flags;
  // sbatch stops at a bad value even where a later one replaces it, but for a host list.
  for (const auto& use : uses) {
    if (is_among({"nodelist", "exclude"})(use)) continue;
    if (const auto read = apply(flags, use, release); !read) return tl::unexpected(read.error());
  }
  flags = {};
  uses = last_of_each(std::move(uses));
  auto done = weigh_rivals(uses, release, flags);
  for (const auto& use : uses) {
    if (done) done = apply(flags, use, release);
  }
  if (done && release >= 2302 && flags.booking.threads_per_core &&
      flags.booking.tasks_per_core > flags.booking.threads_per_core) {
    return refuse("--ntasks-per-core is above --threads-per-core; lower it");
  }
  return done.map([&] { return std::move(flags); });
}

}  // namespace shmcheck
