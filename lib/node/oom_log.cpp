#include "node/oom_log.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>

#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

std::string_view between(std::string_view text, std::string_view label, char end) {
  const auto at = text.find(label);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + label.size());
  return text.substr(0, text.find(end));
}

}  // namespace

std::optional<OomKill> OomLog::read_record(std::string_view record) {
  // "PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;TEXT". One record names the cgroup, the next the sizes.
  if (const auto cgroup = between(record, "task_memcg=", ','); !cgroup.empty()) {
    const auto header = split(record.substr(0, record.find(';')), ",");
    const auto time = header.size() > 2 ? to_number(header[2]).value_or(0) : 0;
    victim_is_ours_ = time >= static_cast<std::uint64_t>(since_.count()) &&
                      (std::string(cgroup) + "/").find(cgroup_ + "/") != std::string::npos;
  }
  const auto shared = to_number(between(record, "shmem-rss:", 'k'));
  if (!shared || !std::exchange(victim_is_ours_, false)) return std::nullopt;
  return OomKill{*shared * KiB, to_number(between(record, "anon-rss:", 'k')).value_or(0) * KiB};
}

std::vector<OomKill> OomLog::kills() {
  constexpr int most_records = 100'000;
  const Fd log(open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::vector<OomKill> found;
  std::array<char, 8192> record{};
  for (int count = 0; count < most_records; ++count) {
    const auto size = read(log.get(), record.data(), record.size());
    if (size < 0 && errno == EPIPE) continue;  // older records were overwritten
    if (size <= 0) break;
    if (auto kill = read_record({record.data(), static_cast<std::size_t>(size)}))
      found.push_back(*kill);
  }
  return found;
}

}  // namespace shmcheck
