#include "model/waiting.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace shmcheck {
namespace {

using std::chrono::minutes;

constexpr std::size_t longest_line = 1000;
constexpr std::size_t most_dependencies = 8;

/// Other nodes may come free meanwhile, so a job looks again, ever more rarely.
minutes longest_wait(std::uint32_t waits) { return minutes(10U << std::min(waits, 4U)); }

}  // namespace

std::vector<JobRecord> holders_against(const Decision& decision, const std::vector<JobRecord>& jobs,
                                       const JobId& own) {
  const auto stands_in_way = [&](const Offer& offer, const Claims& claims) {
    if (offer.fits()) return false;
    if (offer.limit == Limit::free_memory) return claims.memory > 0;
    if (offer.limit == Limit::shm_space || offer.limit == Limit::ceiling) return claims.shm > 0;
    return (offer.limit == Limit::disk_space || offer.limit == Limit::tmp_disk) && claims.disk > 0;
  };
  std::vector<JobRecord> holders;
  for (const auto& job : jobs) {
    if (job.id != own && (stands_in_way(decision.in_memory, job.claims) ||
                          stands_in_way(decision.on_disk, job.claims))) {
      holders.push_back(job);
    }
  }
  std::ranges::sort(holders, {}, &JobRecord::started);
  return holders;
}

Wait plan_wait(const JobRecord& job, std::uint32_t waits, const std::vector<JobRecord>& holders,
               std::vector<Waiter> line, Time now) {
  Wait wait{.longest = longest_wait(waits),
            .blind_delay = std::chrono::seconds(30U << std::min(waits, 6U))};
  std::erase_if(line, [&](const Waiter& waiter) { return waiter.until + minutes(10) < now; });
  auto place = std::ranges::find(line, job.name, &Waiter::name);
  // Back before its time: the job that it waited for has ended, so it is next.
  const bool is_next = place != line.end() && now < place->until;
  if (place == line.end()) place = line.insert(line.end(), {job.name, job.id.uid});
  place->until = now + wait.longest;

  std::vector<std::string> ahead;
  for (auto other = line.begin(); other != place && !is_next; ++other) {
    if (other->uid == job.id.uid) ahead.push_back(other->name);
  }
  if (line.size() > longest_line) line.erase(line.begin());
  wait.line = std::move(line);
  if (holders.empty()) return wait;

  std::vector<std::string> terms;
  if (ahead.size() >= holders.size()) {
    terms.push_back("afterany:" + ahead[ahead.size() - holders.size()]);
  } else {
    for (std::size_t i = 0; i < std::min(holders.size(), most_dependencies); ++i) {
      terms.push_back("afterany:" + holders[i].name);
    }
  }
  // Slurm has no dependency on the clock, but one on the minutes since a job's start.
  const JobRecord& youngest = holders.back();
  const auto age = std::chrono::floor<minutes>(now - std::min(youngest.started, now));
  if (youngest.started != Time{}) {
    terms.push_back(
        fmt::format("after:{}+{}", youngest.name, (age + wait.longest + minutes(1)).count()));
  }
  wait.dependency = join(terms, "?");
  return wait;
}

std::vector<Waiter> without_waiter(std::vector<Waiter> line, const std::string& name) {
  std::erase_if(line, [&](const Waiter& waiter) { return waiter.name == name; });
  return line;
}

}  // namespace shmcheck
