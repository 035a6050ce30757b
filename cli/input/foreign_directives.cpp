#include "cli/input/foreign_directives.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "cli/input/text_file.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

using Uses = std::vector<FlagUse>;

constexpr SlurmFlag with_value(std::string_view name, char letter) {
  return {name, Takes::value, Bearing::none, letter};
}
constexpr SlurmFlag bare(std::string_view name, char letter) {
  return {name, Takes::nothing, Bearing::none, letter};
}

constexpr std::array bsub_flags{with_value("cwd", 'c'),          with_value("error_file", 'e'),
                                with_value("job_name", 'J'),     with_value("hostname", 'm'),
                                with_value("memory_limit", 'M'), with_value("n", 'n'),
                                with_value("output_file", 'o'),  with_value("queue_name", 'q'),
                                with_value("time", 'W'),         bare("exclusive", 'x')};

constexpr std::array pbs_flags{with_value("start_time", 'a'),
                               with_value("account", 'A'),
                               with_value("checkpoint", 'c'),
                               with_value("working_dir", 'C'),
                               with_value("d", 'd'),
                               with_value("error", 'e'),
                               bare("hold", 'h'),
                               bare("interactive", 'I'),
                               with_value("join", 'j'),
                               with_value("job_array", 'J'),
                               with_value("keep", 'k'),
                               with_value("resource_list", 'l'),
                               with_value("mail_options", 'm'),
                               with_value("mail_user_list", 'M'),
                               with_value("job_name", 'N'),
                               with_value("out", 'o'),
                               with_value("priority", 'p'),
                               with_value("destination", 'q'),
                               with_value("rerunable", 'r'),
                               with_value("script_path", 'S'),
                               with_value("array", 't'),
                               with_value("running_user", 'u'),
                               with_value("variable_list", 'v'),
                               bare("all_env", 'V'),
                               with_value("attributes", 'W'),
                               with_value("w", 'w'),
                               bare("no_std", 'z')};

/// An entry of PBS's -l. sbatch skips the keys that have no flag here.
struct Resource {
  std::string_view key;
  std::string_view flag;
  char end = ',';
};

constexpr auto resources = std::to_array<Resource>({{"accelerator=", "gres", ':'},
                                                    {"arch=", ""},
                                                    {"cput=", "time"},
                                                    {"file=", "tmp"},
                                                    {"host=", ""},
                                                    {"mem=", "mem"},
                                                    {"mpiprocs=", "ntasks-per-node", ':'},
                                                    {"naccelerators=", "gres"},
                                                    {"ncpus=", "mincpus", ':'},
                                                    {"nice=", ""},
                                                    {"nodes=", "nodes"},
                                                    {"opsys=", ""},
                                                    {"other=", ""},
                                                    {"pcput=", "time"},
                                                    {"pmem=", ""},
                                                    {"proc=", "constraint"},
                                                    {"pvmem=", ""},
                                                    {"select=", "nodes", ':'},
                                                    {"software=", ""},
                                                    {"vmem=", ""},
                                                    {"walltime=", "time"}});

class Translation {
 public:
  Result<Uses> run(const std::vector<Word>& words, std::span<const SlurmFlag> flags,
                   void (Translation::*translate)(char, std::string_view)) && {
    const auto given = read_flags(words, flags);
    if (!given) return tl::unexpected(given.error() + ", or give --ignore-pbs");
    for (const auto& use : *given) {
      const auto odd = odd_character(use.value);
      if (odd && (use.flag == nullptr || use.flag->letter == 'l'))
        return refuse("{}{}", use.place, *odd);
      if (use.flag == nullptr) {
        return refuse("{}sbatch cannot translate {}; remove it, or give --ignore-pbs", use.place,
                      quoted_text(use.value));
      }
      place_ = use.place;
      (this->*translate)(use.flag->letter, use.value);
    }
    return std::move(uses_);
  }

  void bsub(char letter, std::string_view value) {
    if (letter == 'm') add("nodelist", value);
    if (letter == 'n') add("ntasks", key_value(value, ',').value.value_or(value));
    if (letter == 'q') add("partition", value);
    if (letter == 'W') add("time", value);
    if (letter == 'x') add("exclusive", "");
    if (letter == 'M') add("mem-per-cpu", std::string(value) + (to_number(value) ? "K" : ""));
  }

  void pbs(char letter, std::string_view value) {
    if (letter == 'A') add("account", value);
    if (letter == 'q') add("partition", value);
    if (letter == 'l') resource_list(value);
  }

 private:
  void add(std::string_view name, std::string_view value) {
    uses_.push_back({&slurm_flag(name), std::string(value), place_});
  }

  /// sbatch looks for a key at every character, and not only after a comma.
  void resource_list(std::string_view rest) {
    std::map<std::string_view, std::uint64_t> counts;
    while (!rest.empty()) {
      const auto* resource = std::ranges::find_if(resources, [&](const Resource& known) {
        const bool in_any_case = known.end == ':' || known.flag == "gres";
        return in_any_case ? same_word(rest.substr(0, known.key.size()), known.key)
                           : rest.starts_with(known.key);
      });
      rest.remove_prefix(resource == resources.end() ? 1 : resource->key.size());
      if (resource == resources.end()) continue;
      auto value = rest.substr(0, rest.find(resource->end));
      if (resource->key == "accelerator=") {
        if (same_word(rest.substr(0, 4), "true")) add("gres", "gpu:1");
        continue;
      }
      rest.remove_prefix(value.size());
      counts[resource->key] = to_number(value).value_or(0);
      const bool is_size = resource->flag == "mem" || resource->flag == "tmp";
      if (is_size && (value.ends_with('b') || value.ends_with('B'))) value.remove_suffix(1);
      if (resource->key == "nodes=") {
        node_list(value);
      } else if (!resource->flag.empty()) {
        add(resource->flag, (resource->flag == "gres" ? "gpu:" : "") + std::string(value));
      }
    }
    const auto ranks = counts["mpiprocs="];
    if (counts.contains("select=") && ranks > 0 && counts["ncpus="] > ranks) {
      add("cpus-per-task", std::to_string(counts["ncpus="] / ranks));
    }
  }

  /// "2:ppn=4+n7:gpus=1": counts add up, and any other word is taken for a host.
  void node_list(std::string_view text) {
    const auto leading_number = [](std::string_view part) {
      return to_number(
                 part.substr(0, std::min<std::size_t>(part.find_first_not_of("0123456789"), 9)))
          .value_or(0);
    };
    std::uint64_t nodes = 0;
    std::uint64_t per_node = 0;
    std::vector<std::string> hosts;
    for (const auto part : split(text, "+:")) {
      if (part.starts_with("gpus=")) {
        add("gpus-per-node", part.substr(5));
      } else if (part.starts_with("ppn=")) {
        per_node += leading_number(part.substr(4));
      } else if (std::isalpha(static_cast<unsigned char>(part[0])) != 0) {
        hosts.emplace_back(part);
      } else {
        nodes += leading_number(part);
      }
    }
    if (nodes > 0) add("nodes", std::to_string(nodes));
    if (per_node > 0) add("ntasks", std::to_string(per_node * std::max<std::uint64_t>(nodes, 1)));
    if (!hosts.empty()) add("nodelist", join(hosts, ","));
  }

  std::string place_;
  Uses uses_;
};

}  // namespace

Result<Uses> translate_pbs(const std::vector<Word>& words) {
  return Translation().run(words, pbs_flags, &Translation::pbs);
}

Result<Uses> translate_bsub(const std::vector<Word>& words) {
  auto spelled = words;
  for (auto& word : spelled) {
    if (word.text == "-cwd") word.text = "-c";
  }
  return Translation().run(spelled, bsub_flags, &Translation::bsub);
}

}  // namespace shmcheck
