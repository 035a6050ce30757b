#include "cli/input/job_script.hpp"

#include <algorithm>
#include <map>

#include "cli/input/foreign_directives.hpp"
#include "cli/input/text_file.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view directive = "#SBATCH";
constexpr std::size_t most_words = 10'000;

/// Quotes and backslashes hold a word together, and a bare # starts a comment.
Result<void> add_words(std::vector<Word>& words, std::string_view line, const std::string& place) {
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size() && (quote != 0 || line[at] != '#'); ++at) {
    const char c = line[at];
    if (quote == 0 && (c == ' ' || c == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.push_back({"", place});
    if (words.size() > most_words) {
      return refuse("{}directives are limited to {} words; remove some", place, most_words);
    }
    if (c == '\\') {
      words.back().text += line.substr(++at, 1);
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back().text += c;
    }
  }
  if (quote != 0) return refuse("{}a quote is left open; close it", place);
  return {};
}

class ScriptReader {
 public:
  ScriptReader(std::string_view text, std::string_view file_name)
      : lines_(lines(text)), file_name_(file_name) {
    if (text.find('\r') != std::string_view::npos || text.starts_with("\xEF\xBB\xBF")) {
      warn(fmt::format("{}: ", file_name_),
           "sbatch refuses Windows line ends and byte-order marks; run dos2unix on it");
    }
  }

  Result<JobScript> read(bool skips_foreign) && {
    auto done = header_words().and_then([&](const auto& words) { return read_header(words); });
    if (done && !skips_foreign && !ignores_pbs(script_.flags)) done = read_foreign();
    if (!done) return tl::unexpected(done.error());
    note_replacements();
    return std::move(script_);
  }

 private:
  std::string place(std::size_t index) const {
    return fmt::format("{} line {}: ", file_name_, index + 1);
  }

  void warn(const std::string& where, std::string_view text) {
    constexpr std::size_t most_warnings = 20;
    if (script_.warnings.size() < most_warnings)
      script_.warnings.push_back(where + std::string(text));
  }

  Result<std::vector<Word>> header_words() {
    std::vector<Word> words;
    bool in_header = true;
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      const auto line = lines_[index];
      const auto content = trim(line);
      const std::string_view mark = line.starts_with("#SLURM") ? "#SLURM" : directive;
      const auto before = line.substr(0, line.find("SBATCH"));
      if (in_header && line.starts_with(mark)) {
        const auto added = add_words(words, line.substr(mark.size()), place(index));
        if (!added) return tl::unexpected(added.error());
      } else if (same_word(content.substr(0, directive.size()), directive)) {
        warn(place(index),
             in_header
                 ? "sbatch ignores this line; start it with #SBATCH, in capitals and unindented"
                 : "sbatch ignores this line; move it above the first command");
      } else if (in_header && !content.starts_with('#') && odd_character(content.substr(0, 3))) {
        warn(place(index), "sbatch reads no further: " + odd_character(content).value_or(""));
        if (before != line)
          return refuse("{}{}", place(index), odd_character(content).value_or(""));
      }
      in_header = in_header && (content.empty() || content.starts_with('#'));
    }
    return words;
  }

  Result<void> read_header(const std::vector<Word>& words) {
    const auto uses = read_flags(words, slurm_flags());
    if (!uses) return tl::unexpected(uses.error());
    bool may_be_value = false;
    for (const auto& use : *uses) {
      const bool is_other_flag = use.flag == nullptr && use.value.starts_with("--");
      if (use.flag != nullptr || is_other_flag) {
        script_.flags.push_back(use);
      } else if (same_word(use.value, "hetjob") || same_word(use.value, "packjob")) {
        return refuse("{}this is a heterogeneous job; estimate each component by its flags",
                      use.place);
      } else if (may_be_value && script_.flags.back().place == use.place) {
        script_.flags.back().value += "=" + use.value;
      } else {
        return refuse("{}{}", use.place,
                      odd_character(use.value).value_or(
                          quoted_text(use.value) +
                          " is not a flag; write --name=value, with plain hyphens and no spaces"));
      }
      may_be_value = is_other_flag && use.value.find('=') == std::string::npos;
    }
    return {};
  }

  /// sbatch takes one kind, from anywhere among the first commands, and lets it beat #SBATCH.
  Result<void> read_foreign() {
    constexpr int most_commands = 100;
    for (const std::string_view mark : {"#BSUB", "#PBS"}) {
      std::vector<Word> words;
      bool found = false;
      int commands = 0;
      for (std::size_t index = 0; index < lines_.size() && commands <= most_commands; ++index) {
        if (!lines_[index].starts_with('#')) ++commands;
        if (!lines_[index].starts_with(mark)) continue;
        found = true;
        auto added = add_words(words, lines_[index].substr(mark.size()), place(index));
        if (!added) return added;
      }
      if (!found) continue;
      return (mark == "#PBS" ? translate_pbs : translate_bsub)(words).map([&](const auto& uses) {
        script_.flags.insert(script_.flags.end(), uses.begin(), uses.end());
      });
    }
    return {};
  }

  void note_replacements() {
    std::map<const SlurmFlag*, std::string_view> places;
    for (const auto& use : script_.flags) {
      if (use.flag == nullptr || use.flag->bearing == Bearing::none) continue;
      const auto earlier = std::exchange(places[use.flag], use.place);
      if (earlier.empty()) continue;
      const auto line =
          earlier.substr(file_name_.size() + 1, earlier.size() - file_name_.size() - 3);
      warn(use.place, fmt::format("--{} replaces the one on {}", use.flag->name, line));
    }
  }

  std::vector<std::string_view> lines_;
  std::string_view file_name_;
  JobScript script_;
};

}  // namespace

Result<JobScript> parse_job_script(std::string_view text, std::string_view file_name,
                                   bool skips_foreign) {
  return ScriptReader(text, file_name).read(skips_foreign);
}

}  // namespace shmcheck
