#include "store/records.hpp"

#include <type_traits>

#include "model/text.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view header = "shmcheck-state";
constexpr std::string_view footer = "end";

void visit_claims(auto& claims, auto&& field) {
  field("room", claims.room);
  field("reserved-memory", claims.memory);
  field("reserved-shm", claims.shm);
  field("reserved-disk", claims.disk);
}

/// Each record's format: its lines, in order.
void visit_fields(JobRecord& job, auto&& field) {
  field("job", job.id.number);
  field("uid", job.id.uid);
  field("stepd", job.stepd);
  field("grant", job.grant);
  field("store", job.store);
  field("checked", job.checked);
  field("private", job.private_shm);
  field("usable", job.usable);
  visit_claims(job.claims, field);
  field("site-size", job.site_size);
  field("disk-directory", job.disk_directory);
  field("peak-reported", job.peak_reported);
  field("death-explained", job.death_explained);
}

void visit_fields(NodeRecord& node, auto&& field) {
  visit_claims(node.claims, field);
  field("site-size", node.site_size);
  field("set-size", node.set_size);
  field("previous-size", node.previous_size);
  field("left-by", node.left_by);
  field("grown-jobs", node.grown_jobs);
  field("disk-jobs", node.disk_jobs);
  field("rejected-jobs", node.rejected_jobs);
}

std::string write_record(auto record) {
  std::string text = fmt::format("{} {}\n", header, state_version);
  visit_fields(record, [&]<class T>(std::string_view name, const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      text += fmt::format("{} {}\n", name, value);
    } else {
      text += fmt::format("{} {}\n", name, static_cast<std::uint64_t>(value));
    }
  });
  return text.append(footer) + "\n";
}

template <class Record>
std::optional<Record> read_record(std::string_view text) {
  const auto all = lines(text);
  std::size_t next = 0;
  bool sound = true;
  const auto take = [&](std::string_view name) {
    const auto line = key_value(next < all.size() ? all[next++] : "", ' ');
    sound = sound && line.key == name;
    return line.value.value_or("");
  };

  const auto version = to_number(take(header));
  if (sound && version > state_version) {
    throw Fault(fmt::format(
        "the node's state has version {}, newer than this build's {}; install the newer shmcheck "
        "again, or remove /run/shmcheck once its jobs have ended",
        *version, state_version));
  }
  Record record;
  visit_fields(record, [&]<class T>(std::string_view name, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      value = take(name);
    } else {
      const auto number = to_number(take(name)).value_or(UINT64_MAX);
      value = static_cast<T>(number);
      sound = sound && number <= unlimited && static_cast<std::uint64_t>(value) == number;
    }
  });
  take(footer);
  if (!sound || version != state_version) return std::nullopt;
  return record;
}

}  // namespace

std::string to_text(const JobRecord& record) { return write_record(record); }
std::string to_text(const NodeRecord& record) { return write_record(record); }

std::optional<JobRecord> job_from_text(std::string_view text) {
  return read_record<JobRecord>(text);
}

std::optional<NodeRecord> node_from_text(std::string_view text) {
  return read_record<NodeRecord>(text);
}

}  // namespace shmcheck
