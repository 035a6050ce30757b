// shmcheck doctor: whether the plugin can do its work here.
#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "cli/doctor/checks.hpp"
#include "cli/node_status.hpp"
#include "cli/output/terminal.hpp"

namespace shmcheck {
namespace {

Findings examine(const std::string& node_name) {
  const auto conf = SlurmConf::find();
  if (!conf) {
    return {{"slurm-conf", Level::failure, "slurm.conf was not found",
             "run this on a Slurm node, or name the file in SLURM_CONF"}};
  }
  Findings findings;
  check_plugin(*conf, findings);
  check_memory_limits(*conf, findings);
  check_prolog_flags(*conf, findings);
  const auto [node, policy] = read_node_site(node_name);
  if (node.is_listed || !node_name.empty()) {
    check_node(node, policy.value_or(SitePolicy{}), findings);
    check_shared_memory(policy.value_or(SitePolicy{}), findings);
  } else {
    findings.push_back(
        {"node", Level::ok,
         fmt::format("{} is no compute node; run this on one too, or give --node", node.name)});
  }
  return findings;
}

void print_text(const Findings& findings) {
  constexpr std::array tones{Tone::good, Tone::doubtful, Tone::bad};
  std::vector<Row> rows;
  for (const auto& [check, level, text, fix] : findings) {
    rows.push_back({toned(tones.at(static_cast<std::size_t>(level)), level_name(level)),
                    std::string(check), text});
    if (!fix.empty()) rows.push_back({"", "", "Fix: " + fix});
  }
  print_table(rows, "lll");
}

}  // namespace

Result<Exit> run_doctor(const Arguments& arguments) {
  const Findings findings = examine(arguments.node);
  arguments.json ? print_json(findings) : print_text(findings);
  const bool failed =
      std::ranges::find(findings, Level::failure, &Finding::level) != findings.end();
  return failed ? Exit::bad : Exit::good;
}

}  // namespace shmcheck
