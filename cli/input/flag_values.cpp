#include "cli/input/flag_values.hpp"

#include <algorithm>
#include <array>

#include "model/hostlist.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

using Read = Result<FlagValue>;
constexpr std::uint32_t most_tasks = 100'000'000;

FlagValue as_typed(std::string_view value, bool is_counted = true) {
  return {std::string(value), is_counted};
}

template <auto field, std::uint32_t least = 1, std::uint32_t most = most_ranks>
Read count(Booking& booking, std::string_view value) {
  return parse_count(value.substr(value.starts_with('+') ? 1 : 0), least, most)
      .map([&](std::uint32_t number) {
        booking.*field = number;
        return FlagValue{std::to_string(number)};
      });
}

template <auto field>
Read size(Booking& booking, std::string_view value) {
  return parse_size(value).map([&](Bytes bytes) {
    booking.*field = round_up(bytes, MiB);
    const auto unit =
        lower(value.substr(std::min(value.find_first_not_of("0123456789"), value.size())));
    const bool is_plain = unit.empty() || (unit.find_first_of("kmgt") == 0 &&
                                           (unit.size() == 1 || unit.substr(1) == "b"));
    if (bytes == 0) return FlagValue{"0", true, !is_plain};
    const bool in_gib = bytes % GiB == 0;
    return FlagValue{
        in_gib ? fmt::format("{}G", bytes / GiB) : fmt::format("{}M", divide_up(bytes, MiB)), true,
        !is_plain};
  });
}

template <auto field, auto setting = true>
Read turn_on(Booking& booking, std::string_view /*value*/) {
  booking.*field = setting;
  return {};
}

Result<std::uint32_t> node_count(std::string_view text) {
  const bool in_kilo = text.ends_with('k') || text.ends_with('K');
  return parse_count(text.substr(0, text.size() - (in_kilo ? 1 : 0)), 1,
                     in_kilo ? 1000 : most_tasks)
      .map([&](std::uint32_t number) { return number * (in_kilo ? 1024 : 1); });
}

/// "2", "2-4", or a list of sizes such as "2,4" or "2-8:2".
Read nodes(Booking& booking, std::string_view value) {
  const auto range = value.substr(0, value.find(':'));
  const auto first = node_count(range.substr(0, range.find_first_of(",-")));
  const auto last = node_count(range.substr(range.find_last_of(",-") + 1));
  if (!first || !last) return tl::unexpected((first ? last : first).error());
  if (*last < *first) return refuse("{} ends below its start; write MIN-MAX", quoted_text(value));
  booking.min_nodes = *first;
  booking.max_nodes = *last;
  return as_typed(value, value.find_first_of(",:") == std::string_view::npos);
}

/// "SOCKETS:CORES:THREADS", where each may be left out or be "*".
Read shape(Booking& booking, std::string_view value) {
  KeyValue part{.value = value};
  for (Count* field : {&booking.sockets, &booking.cores_per_socket, &booking.threads_per_core}) {
    part = key_value(part.value.value_or(""), ':');
    field->reset();
    if (part.key.empty() || part.key == "*") continue;
    const auto read = assign(*field, parse_count(key_value(part.key, '-').key, 1, most_ranks));
    if (!read) return tl::unexpected(read.error());
  }
  booking.shape_counts_tasks = true;
  return as_typed(value);
}

Read hint(Booking& booking, std::string_view value) {
  const auto hints = lower(value);
  for (const auto word : split(hints, ",")) {
    if (word == "compute_bound") booking.sockets = booking.cores_per_socket = std::nullopt;
    if (word == "memory_bound") booking.cores_per_socket = 1;
    if (word == "multithread") {
      booking.threads_per_core.reset();
      booking.any_tasks_per_core = true;
    } else if (word == "nomultithread" || word == "compute_bound" || word == "memory_bound") {
      booking.threads_per_core = 1;
    } else {
      return refuse(
          "{} is not a hint; write nomultithread, multithread, compute_bound or memory_bound",
          quoted_text(value));
    }
  }
  return FlagValue{hints};
}

/// "user" and "mcs" keep a node from others, but do not book all of it.
Read exclusive(Booking& booking, std::string_view value) {
  const auto word = lower(value);
  if (word.empty() || word == "exclusive" || word == "allocation" || word == "topo") {
    booking.sharing = Sharing::exclusive;
  } else if (word == "user" || word == "mcs" || word == "oversubscribe") {
    booking.sharing = word == "oversubscribe" ? Sharing::oversubscribe : Sharing::with_own_jobs;
  } else {
    return refuse("{} is unknown; give no value, or user, mcs or topo", quoted_text(value));
  }
  return as_typed(word, word != "topo");
}

/// "NODES:SOCKETS:CORES,Pack"
Read distribution(Booking& booking, std::string_view value) {
  const auto text = lower(value);
  const auto [levels, packing] = key_value(text, ',');
  const auto [on_nodes, rest] = key_value(levels, ':');
  const auto on_sockets = key_value(rest.value_or(""), ':').key;
  booking.socket_order = !rest || on_sockets == "*" ? SocketOrder::by_default
                         : on_sockets == "block"    ? SocketOrder::block
                                                    : SocketOrder::cyclic;
  booking.pack_nodes.reset();
  if (text.ends_with("pack")) booking.pack_nodes = !text.ends_with("nopack");
  if (on_nodes == "cyclic") booking.pack_nodes = false;
  const bool is_plain =
      on_nodes == "block" || on_nodes == "cyclic" || on_nodes == "*" || on_nodes.ends_with("pack");
  return as_typed(value, is_plain && on_sockets != "*");
}

template <auto field>
Read hosts(Booking& booking, std::string_view value) {
  (booking.*field).clear();
  if (value.find_first_of("/{") != std::string_view::npos) return as_typed(value, false);
  return expand_hosts(value).map([&](std::vector<std::string> names) {
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    booking.*field = std::move(names);
    return FlagValue{fold_hosts(booking.*field)};
  });
}

Read partition(Booking& booking, std::string_view value) {
  const auto names = split(value, ",");
  booking.partitions.assign(names.begin(), names.end());
  return FlagValue{join(booking.partitions, ",")};
}

/// Features that are all needed, or of which one is. The rest of the grammar is left to Slurm.
Read constraint(Booking& booking, std::string_view value) {
  const auto has = [&](std::string_view marks) {
    return value.find_first_of(marks) != std::string_view::npos;
  };
  const bool is_plain = !has("[(*!") && !(has("|") && has("&,"));
  booking.constraint = is_plain ? value : "";
  return as_typed(value, is_plain);
}

/// "2", or "TYPE:2". Without a count there is one.
std::uint32_t gpu_count(std::string_view text) {
  return parse_count(text.substr(text.rfind(':') + 1), 0, most_ranks).value_or(1);
}

/// Memory for each GPU is counted. Which cores go with a device is in gres.conf, and is not.
Read gpus_per_node(Booking& booking, std::string_view value) {
  booking.gpus_per_node = gpu_count(value);
  return as_typed(value, false);
}

Read resources(Booking& booking, std::string_view value) {
  for (const auto item : split(value, ",")) {
    const auto name = item.substr(item.starts_with("gres:") || item.starts_with("gres/") ? 5 : 0);
    if (key_value(name, ':').key == "gpu") booking.gpus_per_node = gpu_count(name);
  }
  return as_typed(value, same_word(value, "none"));
}

Read resources_per_task(Booking& booking, std::string_view value) {
  bool is_counted = true;
  for (const auto item : split(value, ",")) {
    if (!same_word(item.substr(0, item.find_first_of(":=")), "cpu") || item.size() < 4) {
      is_counted &= item.starts_with("license");
    } else if (auto read = count<&Booking::cpus_per_task>(booking, item.substr(4)); !read) {
      return read;
    }
  }
  return as_typed(value, is_counted);
}

struct Reader {
  std::string_view flag;
  Read (*read)(Booking&, std::string_view value);
};

constexpr auto readers = std::to_array<Reader>({
    {"constraint", constraint},
    {"core-spec", count<&Booking::reserved_cores, 0>},
    {"cores-per-socket", count<&Booking::cores_per_socket>},
    {"cpus-per-task", count<&Booking::cpus_per_task>},
    {"distribution", distribution},
    {"exclude", hosts<&Booking::excluded_nodes>},
    {"exclusive", exclusive},
    {"extra-node-info", shape},
    {"gpus-per-node", gpus_per_node},
    {"gres", resources},
    {"hint", hint},
    {"mem", size<&Booking::memory>},
    {"mem-per-cpu", size<&Booking::memory_per_cpu>},
    {"mem-per-gpu", size<&Booking::memory_per_gpu>},
    {"mincpus", count<&Booking::cpus_per_node>},
    {"nodelist", hosts<&Booking::named_nodes>},
    {"nodes", nodes},
    {"ntasks", count<&Booking::tasks, 1, most_tasks>},
    {"ntasks-per-core", count<&Booking::tasks_per_core>},
    {"ntasks-per-node", count<&Booking::tasks_per_node>},
    {"ntasks-per-socket", count<&Booking::tasks_per_socket>},
    {"overcommit", turn_on<&Booking::overcommit>},
    {"oversubscribe", turn_on<&Booking::sharing, Sharing::oversubscribe>},
    {"partition", partition},
    {"reboot", turn_on<&Booking::sharing, Sharing::exclusive>},
    {"sockets-per-node", count<&Booking::sockets>},
    {"spread-job", turn_on<&Booking::spread>},
    {"threads-per-core", count<&Booking::threads_per_core>},
    {"tmp", size<&Booking::tmp_disk>},
    {"tres-per-task", resources_per_task},
    {"use-min-nodes", turn_on<&Booking::fewest_nodes>},
});

}  // namespace

Result<FlagValue> apply_flag(Booking& booking, const SlurmFlag& flag, std::string_view value) {
  const auto* reader = std::ranges::find(readers, flag.name, &Reader::flag);
  if (reader == readers.end()) return as_typed(value, flag.bearing != Bearing::uncounted);
  return reader->read(booking, trim(value));
}

}  // namespace shmcheck
