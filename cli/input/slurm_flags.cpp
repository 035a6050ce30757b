#include "cli/input/slurm_flags.hpp"

#include <getopt.h>

#include <algorithm>

#include "controller/built_release.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr int first_long_code = 256;

class OptionTable {
 public:
  /// A flag of a later Slurm counts only in full, as it would spoil today's abbreviations.
  void add(std::span<const SlurmFlag> flags, const std::vector<Word>& words) {
    for (const auto& flag : flags) {
      const auto names_it = [&](const Word& word) {
        return word.text.starts_with("--") && key_value(word.text).key.substr(2) == flag.name;
      };
      if (flag.since > built_release() && std::ranges::none_of(words, names_it)) continue;
      const int colons = flag.takes == Takes::nothing ? 0 : flag.takes == Takes::value ? 1 : 2;
      if (flag.letter != 0) (letters_ += flag.letter).append(static_cast<std::size_t>(colons), ':');
      options_.insert(options_.end() - 1, {flag.name.data(), colons, nullptr,
                                           first_long_code + static_cast<int>(flags_.size())});
      flags_.push_back(&flag);
    }
  }

  int next(std::vector<char*>& arguments) const {
    return getopt_long(static_cast<int>(arguments.size()) - 1, arguments.data(), letters_.c_str(),
                       options_.data(), nullptr);
  }

  const SlurmFlag* flag_of(int code) const {
    if (code >= first_long_code) return flags_[static_cast<std::size_t>(code - first_long_code)];
    const auto found = std::ranges::find(flags_, code, &SlurmFlag::letter);
    return code == 0 || found == flags_.end() ? nullptr : *found;
  }

  /// The flags that a word is short for, or would be but for its case and underscores.
  std::vector<std::string> flags_like(std::string_view word) const {
    auto meant = lower(key_value(word).key);
    std::ranges::replace(meant, '_', '-');
    std::vector<std::string> names;
    for (const auto* flag : flags_) {
      auto name = "--" + std::string(flag->name);
      if (name.starts_with(meant) && names.size() < 6) names.push_back(std::move(name));
    }
    return names;
  }

 private:
  std::string letters_ = "-:";  // other words come back in order, and errors are not printed
  std::vector<option> options_{option{}};
  std::vector<const SlurmFlag*> flags_;
};

}  // namespace

bool is_turned_off(const FlagUse& use) {
  return use.is_variable && use.flag->takes == Takes::nothing && !use.value.empty() &&
         !same_word(use.value, "yes") && to_number(use.value).value_or(0) == 0;
}

bool ignores_pbs(const std::vector<FlagUse>& uses) {
  return std::ranges::any_of(uses, [](const FlagUse& use) {
    return use.flag == &slurm_flag("ignore-pbs") && !is_turned_off(use);
  });
}

Result<std::vector<FlagUse>> read_flags(const std::vector<Word>& words,
                                        std::span<const SlurmFlag> flags,
                                        std::span<const SlurmFlag> more_flags) {
  OptionTable table;
  table.add(flags, words);
  table.add(more_flags, words);
  std::vector<std::string> texts{"sbatch"};
  for (const auto& word : words) texts.push_back(word.text);
  std::vector<char*> arguments(texts.size() + 1);
  std::ranges::transform(texts, arguments.begin(), [](std::string& text) { return text.data(); });

  std::vector<FlagUse> uses;
  optind = 0;
  for (std::size_t at = 0; at < words.size(); at = static_cast<std::size_t>(optind) - 1) {
    const auto& [text, place] = words[at];
    const int code = table.next(arguments);
    if (code == -1) {  // "--" ends the flags
      while (++at < words.size()) uses.push_back({nullptr, words[at].text, words[at].place});
      break;
    }
    if (code == ':') return refuse("{}{} has no value; give it one", place, quoted_text(text));
    if (code != '?') {
      uses.push_back({table.flag_of(code), optarg != nullptr ? optarg : "", place});
    } else if (const auto* flag = table.flag_of(optopt)) {
      return refuse("{}--{} takes no value; remove it", place, flag->name);
    } else if (optopt != 0) {
      return refuse("{}{} is not a flag; see `man sbatch`", place, quoted_text(text));
    } else if (const auto names = table.flags_like(text); !names.empty()) {
      return refuse("{}{} is unclear; write the flag in full, like {}", place, quoted_text(text),
                    join(names, " or "));
    } else {
      uses.push_back({nullptr, text, place});
    }
  }
  return uses;
}

}  // namespace shmcheck
