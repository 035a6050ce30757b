#include "controller/host_program.hpp"

#include "controller/slurm_api.hpp"
#include "controller/symbol.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

struct Symbols {
  Symbol<const slurm_conf_t> conf{"slurm_conf"};
  Symbol<void(void**)> xfree{"slurm_xfree"};
};

struct NodeSymbols {
  Symbol<char*(char*)> get_tmp_fs{"slurm_get_tmp_fs"};
};

struct ClientSymbols {
  Symbol<void> options{"opt"};
  Symbol<bool(void*, const char*)> is_set{"slurm_option_isset"};
  Symbol<char*(void*, const char*)> get{"slurm_option_get"};
  Symbol<int(void*, const char*, const char*, bool)> set{"slurm_option_set"};
};

template <class Group>
const Group& symbols() {
  static const Group group;
  return group;
}

std::string take(char* allocated) {
  std::string text(slurm_api::text(allocated));
  if (auto* xfree = symbols<Symbols>().xfree.address) xfree(reinterpret_cast<void**>(&allocated));
  return text;
}

/// "30", or "task=30,energy=60". 0 switches Slurm's own sampling off, and not the plugin's.
std::optional<std::uint32_t> task_interval(std::string_view frequency) {
  for (const auto item : split(frequency, ",")) {
    const auto [key, value] = key_value(item);
    if (const auto seconds = parse_count(value.value_or(key), 1, 3600);
        seconds && (!value || key == "task")) {
      return *seconds;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> missing_symbols(bool is_client) {
  std::vector<std::string> missing;
  const auto check = [&](const auto&... symbol) {
    ((symbol.address == nullptr ? static_cast<void>(missing.emplace_back(symbol.name)) : void()),
     ...);
  };
  check(symbols<Symbols>().conf, symbols<Symbols>().xfree);
  if (is_client) {
    const auto& client = symbols<ClientSymbols>();
    check(client.options, client.is_set, client.get, client.set);
  } else {
    check(symbols<NodeSymbols>().get_tmp_fs);
  }
  return missing;
}

SlurmSettings slurm_settings() {
  using slurm_api::text;
  const slurm_conf_t* conf = symbols<Symbols>().conf.address;
  if (conf == nullptr) return {};
  const unsigned resources = conf->select_type_param;
  SlurmSettings settings{.cluster = lower(text(conf->cluster_name)),
                         .task_prolog = conf->task_prolog != nullptr
                                            ? std::optional<std::string>(conf->task_prolog)
                                            : std::nullopt,
                         .confines_tasks = contains(text(conf->task_plugin), "cgroup"),
                         .has_extern_step = (conf->prolog_flags & PROLOG_FLAG_CONTAIN) != 0,
                         .runs_epilog_in_job = (conf->prolog_flags & slurm_api::run_in_job) != 0,
                         .grants_memory = (resources & slurm_api::by_memory) != 0,
                         .books_whole_cores = (resources & slurm_api::by_socket) == 0 &&
                                              !contains(text(conf->select_type), "linear"),
                         .shares_cores = (resources & slurm_api::one_task_a_core) == 0,
                         .has_submit_plugins = !text(conf->job_submit_plugins).empty()};
  if (const auto seconds = task_interval(text(conf->job_acct_gather_freq))) {
    settings.accounting_interval = std::chrono::seconds(*seconds);
  }
  return settings;
}

std::string configured_tmp_fs(std::string node) {
  auto* get = symbols<NodeSymbols>().get_tmp_fs.address;
  return get != nullptr ? take(get(node.data())) : "";
}

bool can_edit_request() { return missing_symbols(true).empty(); }

std::optional<std::string> submitted_option(const char* name) {
  const auto& client = symbols<ClientSymbols>();
  if (!can_edit_request() || !client.is_set.address(client.options.address, name))
    return std::nullopt;
  return take(client.get.address(client.options.address, name));
}

bool set_submitted_option(const char* name, const std::string& value) {
  const auto& client = symbols<ClientSymbols>();
  return can_edit_request() &&
         client.set.address(client.options.address, name, value.c_str(), false) == SLURM_SUCCESS;
}

}  // namespace shmcheck
