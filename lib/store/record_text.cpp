#include "store/record_text.hpp"

#include <algorithm>
#include <type_traits>

#include "model/text.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view header = "shmcheck-state";
constexpr std::string_view footer = "end";

using Fields = std::vector<std::pair<std::string_view, std::string_view>>;
using Disks = decltype(NodeRecord::disks);

void visit_claims(auto& claims, auto&& field) {
  field("room", claims.room);
  field("reserved-memory", claims.memory);
  field("reserved-shm", claims.shm);
  field("reserved-disk", claims.disk);
}

void visit_fields(JobRecord& job, auto&& field) {
  field("job", job.id.number);
  field("uid", job.id.uid);
  field("node", job.node);
  field("cluster", job.cluster);
  field("name", job.name);
  field("stepd", job.stepd);
  field("started", job.started);
  field("from-start", job.from_start);
  field("has-script", job.has_script);
  field("option", job.option);
  field("grant", job.grant);
  field("store", job.store);
  field("checked", job.checked);
  field("private", job.private_shm);
  field("usable", job.usable);
  visit_claims(job.claims, field);
  field("site-size", job.site_size);
  field("disk-directory", job.disk_directory);
  field("disk-device", job.disk_device);
  field("shm-directory", job.shm_directory);
  field("cgroup", job.cgroup);
  field("peak", job.peak);
  field("reported-peak", job.reported_peak);
  field("noted-peak", job.noted_peak);
  field("death-explained", job.death_explained);
}

void visit_fields(NodeRecord& node, auto&& field) {
  visit_claims(node.claims, field);
  field("disks", node.disks);
  field("site-size", node.site_size);
  field("set-size", node.set_size);
  field("previous-size", node.previous_size);
  field("ceiling", node.ceiling);
  field("in-order", node.in_order);
  field("grown-jobs", node.counters.grown_jobs);
  field("disk-jobs", node.counters.disk_jobs);
  field("rejected-jobs", node.counters.rejected_jobs);
  field("oversized-jobs", node.counters.oversized_jobs);
  field("trimmed-bytes", node.counters.trimmed_bytes);
}

// A value that comes out as empty text is left out.
std::string write(std::uint64_t number) { return std::to_string(number); }
std::string write(const std::string& text) { return text.substr(0, text.find_first_of("\r\n")); }
std::string write(Store store) { return std::string(store_name(store)); }
std::string write(Time time) {
  return std::to_string(std::chrono::nanoseconds(time.time_since_epoch()).count());
}
std::string write(const Disks& disks) {
  std::vector<std::string> pairs;
  for (const auto& [device, size] : disks) pairs.push_back(fmt::format("{}={}", device, size));
  return join(pairs, " ");
}
template <class T>
std::string write(const std::optional<T>& value) {
  return value ? write(*value) : "";
}

template <class T>
requires std::is_integral_v<T>
bool read(std::string_view text, T& value) {
  const auto number = to_number(text);
  value = static_cast<T>(number.value_or(0));
  return number && *number <= unlimited && static_cast<std::uint64_t>(value) == *number;
}
bool read(std::string_view text, std::string& value) {
  value = text;
  return true;
}
bool read(std::string_view text, Store& store) {
  store = store_named(text).value_or(Store::shm);
  return store_name(store) == text;
}
bool read(std::string_view text, Time& time) {
  const auto number = to_number(text);
  time = Time(std::chrono::nanoseconds(number.value_or(0)));
  return number && *number <= INT64_MAX / 2;
}
bool read(std::string_view text, Disks& disks) {
  return std::ranges::all_of(words(text), [&](std::string_view pair) {
    const auto [device, size] = key_value(pair);
    return read(size.value_or(""), disks[to_number(device).value_or(0)]);
  });
}
template <class T>
bool read(std::string_view text, std::optional<T>& value) {
  return read(text, value.emplace());
}

/// Format 1 numbered the stores, wrote 0 for "none", and had two flags that mean nothing now.
void migrate_from_1(Fields& fields) {
  for (auto& [key, value] : fields) {
    const auto number = to_number(value);
    if (key == "store" && number <= 2U) value = store_name(static_cast<Store>(number.value_or(0)));
    if (key == "peak-reported" && number == 1U)
      std::tie(key, value) = std::pair("reported-peak", "0");
  }
  std::erase_if(fields, [](const auto& field) {
    const auto& [key, value] = field;
    return key == "peak-reported" || key == "left-by" ||
           (value == "0" && (key == "grant" || key.ends_with("-size")));
  });
}

std::optional<Fields> read_fields(std::string_view text) {
  Fields fields;
  for (const auto line : lines(text)) {
    const auto [key, value] = key_value(line, ' ');
    fields.emplace_back(key, value.value_or(""));
  }
  const auto version =
      !fields.empty() && fields[0].first == header ? to_number(fields[0].second) : std::nullopt;
  if (version > state_version) {
    throw Fault(fmt::format(
        "the state of this node has version {}, newer than version {} of this build; install the "
        "newer shmcheck again, or remove /run/shmcheck once its jobs have ended",
        *version, state_version));
  }
  if (version.value_or(0) == 0 || !text.ends_with(fmt::format("\n{}\n", footer)))
    return std::nullopt;
  fields.erase(fields.begin());
  fields.pop_back();
  if (version == 1U) migrate_from_1(fields);
  return fields;
}

std::string framed(const std::string& body) {
  return fmt::format("{} {}\n{}{}\n", header, state_version, body, footer);
}

std::string write_record(auto record) {
  std::string body;
  visit_fields(record, [&](std::string_view key, const auto& value) {
    if (const auto text = write(value); !text.empty())
      body.append(key).append(" ").append(text) += '\n';
  });
  return framed(body + record.later_fields);
}

template <class Record>
std::optional<Record> read_record(std::string_view text) {
  auto fields = read_fields(text);
  if (!fields) return std::nullopt;
  Record record;
  bool sound = true;
  visit_fields(record, [&](std::string_view key, auto& value) {
    const auto found = std::ranges::find(*fields, key, &Fields::value_type::first);
    if (found == fields->end()) return;
    sound = read(found->second, value) && sound;
    fields->erase(found);
  });
  for (const auto& [key, value] : *fields)
    record.later_fields += fmt::format("{} {}\n", key, value);
  return sound ? std::optional(record) : std::nullopt;
}

}  // namespace

std::string to_text(const JobRecord& record) { return write_record(record); }
std::string to_text(const NodeRecord& record) { return write_record(record); }

std::string to_text(const std::vector<Waiter>& line) {
  std::string body;
  for (const auto& [name, uid, until] : line)
    body += fmt::format("{} {} {}\n", name, uid, write(until));
  return framed(body);
}

std::optional<JobRecord> job_from_text(std::string_view text) {
  auto record = read_record<JobRecord>(text);
  if (!record || record->id.number == 0) return std::nullopt;
  if (record->name.empty()) record->name = std::to_string(record->id.number);
  return record;
}

std::optional<NodeRecord> node_from_text(std::string_view text) {
  return read_record<NodeRecord>(text);
}

std::vector<Waiter> line_from_text(std::string_view text) {
  std::vector<Waiter> line;
  for (const auto& [name, rest] : read_fields(text).value_or(Fields{})) {
    const auto parts = words(rest);
    Waiter waiter{std::string(name)};
    if (parts.size() >= 2 && read(parts[0], waiter.uid) && read(parts[1], waiter.until))
      line.push_back(waiter);
  }
  return line;
}

}  // namespace shmcheck
