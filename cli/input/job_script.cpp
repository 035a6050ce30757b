#include "cli/input/job_script.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view directive = "#SBATCH";
constexpr std::string_view valueless_letters = "hHkOQsvVW";
constexpr std::array<std::string_view, 6> uncounted_flags{"mem-per-gpu",       "ntasks-per-core",
                                                          "ntasks-per-socket", "ntasks-per-gpu",
                                                          "cpus-per-gpu",      "extra-node-info"};

/// Quotes and backslashes hold a word together, and a bare # starts a comment.
Result<std::vector<std::string>> split_arguments(std::string_view line) {
  std::vector<std::string> arguments;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size() && (quote != 0 || line[at] != '#'); ++at) {
    const char c = line[at];
    if (quote == 0 && (c == ' ' || c == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) arguments.emplace_back();
    if (c == '\\' && at + 1 < line.size()) {
      arguments.back() += line[++at];
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else {
      arguments.back() += c;
    }
  }
  if (quote != 0) return refuse("a quote is left open; close it");
  return arguments;
}

struct Argument {
  std::string name;
  const SlurmFlag* flag = nullptr;  ///< null where it does not bear on the footprint
  std::optional<std::string> value;
};

const SlurmFlag* find_flag(auto&& matches) {
  const auto found = std::ranges::find_if(slurm_flags(), matches);
  return found == slurm_flags().end() ? nullptr : &*found;
}

Result<Argument> read_long(std::string_view text) {
  const auto [typed, value] = key_value(text);
  Argument argument{typed == "tasks-per-node" ? "ntasks-per-node" : std::string(typed)};
  if (value) argument.value = *value;
  argument.flag = find_flag([&](const auto& flag) { return flag.name == argument.name; });
  auto meant = lower(typed);
  std::ranges::replace(meant, '_', '-');
  const auto* near = find_flag([&](const auto& flag) { return flag.name.starts_with(meant); });
  if (argument.flag == nullptr && near != nullptr) {
    return refuse("{} is unclear; write the flag in full, like --{}",
                  quoted_text("--" + argument.name), near->name);
  }
  return argument;
}

Argument read_short(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(valueless_letters), text.size()));
  if (text.empty()) return {.value = ""};
  Argument argument{
      .flag = find_flag([&](const auto& flag) { return flag.letter == text[0] && text[0] != 0; })};
  if (text.size() > 1) argument.value = text.substr(1);
  return argument;
}

class ScriptReader {
 public:
  explicit ScriptReader(std::string_view file_name) : file_name_(file_name) {}

  Result<JobScript> read(std::string_view text) && {
    if (text.find("\r\n") != std::string_view::npos || text.starts_with("\xEF\xBB\xBF")) {
      script_.warnings.push_back(fmt::format(
          "{}: sbatch refuses Windows line ends and byte-order marks; run dos2unix on it",
          file_name_));
    }
    bool in_header = true;
    for (const auto line : lines(text)) {
      ++line_number_;
      const auto content = trim(line);
      if (in_header && line.starts_with(directive)) {
        const auto read = read_directive(line.substr(directive.size()));
        if (!read) return refuse("{}{}", place(), read.error());
      } else if (same_word(content.substr(0, directive.size()), directive)) {
        warn(in_header
                 ? "sbatch ignores this line; start it with #SBATCH, in capitals and unindented"
                 : "sbatch ignores this line; move it above the first command");
      }
      in_header = in_header && (content.empty() || content.starts_with('#'));
    }
    return std::move(script_);
  }

 private:
  std::string place() const { return fmt::format("{} line {}: ", file_name_, line_number_); }
  void warn(std::string_view text) { script_.warnings.push_back(place().append(text)); }

  Result<void> read_directive(std::string_view line) {
    const auto words = split_arguments(line);
    if (!words) return tl::unexpected(words.error());
    for (auto word = words->begin(); word != words->end();) {
      auto argument = read_argument(*word++);
      if (!argument) return tl::unexpected(argument.error());
      const auto* flag = argument->flag;
      const bool takes_word = !argument->value && (flag == nullptr || !flag->value_name.empty());
      if (takes_word && word != words->end() && !word->starts_with('-')) argument->value = *word++;
      note(*argument);
    }
    return {};
  }

  static Result<Argument> read_argument(std::string_view word) {
    if (word == "hetjob" || word == "packjob") {
      return refuse("this is a heterogeneous job; estimate each component by its flags");
    }
    if (word.starts_with("--")) return read_long(word.substr(2));
    if (word.starts_with('-')) return read_short(word.substr(1));
    return refuse("{} is not a flag; write --name=value, with plain hyphens and no spaces",
                  quoted_text(word));
  }

  void note(const Argument& argument) {
    if (std::ranges::find(uncounted_flags, argument.name) != uncounted_flags.end()) {
      warn(fmt::format("--{} is not counted; add --ntasks-per-node and --mem to the command",
                       argument.name));
    }
    if (argument.flag == nullptr) return;
    const int earlier = std::exchange(last_lines_[argument.flag], line_number_);
    if (earlier > 0)
      warn(fmt::format("--{} replaces the one on line {}", argument.flag->name, earlier));
    script_.flags.push_back({argument.flag, argument.value.value_or(""), place()});
  }

  std::string_view file_name_;
  int line_number_ = 0;
  std::map<const SlurmFlag*, int> last_lines_;
  JobScript script_;
};

}  // namespace

Result<JobScript> parse_job_script(std::string_view text, std::string_view file_name) {
  return ScriptReader(file_name).read(text);
}

}  // namespace shmcheck
