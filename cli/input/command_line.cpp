#include "cli/input/command_line.hpp"

#include <array>
#include <utility>

#include "cli/input/text_file.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr SlurmFlag own(std::string_view name, Takes takes = Takes::value) {
  return {name, takes, Bearing::own};
}

constexpr std::array own_flags{own("build"),
                               own("from"),
                               own("gadget4"),

                               own("json", Takes::nothing),
                               own("library"),
                               own("node-cores"),
                               own("node-memory"),
                               own("node-threads"),
                               own("node-tmp-disk"),
                               own("noncontig", Takes::nothing),
                               own("offline", Takes::nothing)};

}  // namespace

Result<std::vector<std::string>> take_job_flags(const std::vector<std::string>& words,
                                                std::vector<FlagUse>& uses) {
  if (words.empty() || (words[0] != "estimate" && words[0] != "nodes")) return words;
  std::vector<Word> given;
  for (std::size_t at = 1; at < words.size(); ++at) given.push_back({words[at], ""});
  return read_flags(given, slurm_flags(), own_flags)
      .and_then([&](const std::vector<FlagUse>& all) -> Result<std::vector<std::string>> {
        std::vector<std::string> rest{words[0]};
        bool has_script = false;
        for (const auto& use : all) {
          if (use.flag != nullptr &&
              (use.flag->bearing != Bearing::own || use.flag->name == "shmcheck")) {
            uses.push_back(use);
            continue;
          }
          if (use.flag == nullptr &&
              (use.value.starts_with("--") || std::exchange(has_script, true))) {
            return refuse("{}; see `shmcheck {} --help`",
                          odd_character(use.value).value_or(
                              quoted_text(use.value) + " is neither a flag nor the one script"),
                          words[0]);
          }
          if (use.flag != nullptr) rest.push_back("--" + std::string(use.flag->name));
          if (use.flag == nullptr || use.flag->takes == Takes::value) rest.push_back(use.value);
        }
        return rest;
      });
}

}  // namespace shmcheck
