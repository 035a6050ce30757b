#include "model/survey.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "model/doubts.hpp"

namespace shmcheck {
namespace {

auto answer_of(const JobVerdict& judged) {
  const Offer in_memory =
      judged.store && judged.store != Store::disk ? Offer{} : judged.verdict.decision.in_memory;
  return std::tuple(
      !judged.store,
      judged.store == Store::disk ? -1 : static_cast<int>(judged.store.value_or(Store::shm)),
      judged.verdict.grown, judged.tightest.need, judged.tightest.has, judged.grant.ranks,
      judged.grant.memory, judged.grant.obstacle, in_memory.need, in_memory.has);
}

}  // namespace

Result<Survey> survey_nodes(PlannedJob job, const SlurmCluster& cluster) {
  Booking& booking = job.booking;
  booking.fewest_nodes = true;
  auto candidates = find_candidates(booking, cluster, true);
  if (!candidates) return tl::unexpected(candidates.error());
  if (booking.named_nodes.size() >= booking.min_nodes.value_or(1))
    *candidates = named_only(booking, *candidates);
  if (candidates->empty()) return refuse("{}; see sinfo", no_candidates);

  Survey survey{.total = candidates->size()};
  std::map<decltype(answer_of({})), NodeGroup> groups;
  std::map<std::pair<NodeKind, Bytes>, NodeGroup*> known;
  for (const auto& candidate : *candidates) {
    NodeGroup*& group = known[{kind_of(candidate), candidate.node->tmp_disk}];
    if (group == nullptr) {
      const JobVerdict judged =
          judge_booked(job, book(booking, cluster, candidate), *candidate.node);
      group = &groups.try_emplace(answer_of(judged), NodeGroup{judged}).first->second;
      for (auto& doubt : uncounted_settings(booking, cluster, candidate, judged.grant)) {
        if (std::ranges::count(survey.uncounted, doubt) == 0)
          survey.uncounted.push_back(std::move(doubt));
      }
    }
    group->names.push_back(candidate.node->name);
  }
  for (auto& [answer, group] : groups) {
    if (group.judged.store) {
      survey.fitting += group.names.size();
      survey.fits |= survey.fitting >= group.judged.grant.nodes;
    }
    survey.groups.push_back(std::move(group));
  }
  return survey;
}

}  // namespace shmcheck
