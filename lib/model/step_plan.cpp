#include "model/step_plan.hpp"

#include <algorithm>

#include "model/advice.hpp"
#include "model/shm_size.hpp"

namespace shmcheck {
namespace {

std::optional<Bytes> least(std::optional<Bytes> a, std::optional<Bytes> b) {
  return a && b ? std::min(a, b) : a ? a : b;
}

class Planning {
 public:
  Planning(const StepFacts& step, const NodeState& state, const SitePolicy& policy)
      : step_(step),
        option_(step.option.value),
        state_(state),
        policy_(policy),
        record_(state.record.value_or(first_record(step.id))),
        is_first_(!record_.store) {
    plan_.totals = state.totals;
    plan_.totals.subtract(record_);
    plan_.node = state.node;
    plan_.node.others = plan_.totals.claims_on(state.node.disk.device);
    plan_.node.ceiling = growth_ceiling(policy, state.node.total_memory, state.limits_are_enforced);
    plan_.request = request();
    if (needs_decision(step, state.record, policy)) {
      plan_.decision = decide(plan_.request, plan_.node, policy);
    }
  }

  StepPlan plan() && {
    const auto& decision = plan_.decision;
    const bool acts = !policy_.dry_run && (!decision || decision->store);
    plan_.rejects = !policy_.dry_run && !acts;
    count();
    meet_job();
    if (acts && decision) admit(*decision);
    if (acts || policy_.dry_run || state_.record) plan_.record = record_;
    plan_.totals.add(record_);
    if (acts) resize();
    if (acts && !is_provisional()) {
      plan_.settings = settings();
      plan_.uses_huge_pages = option_.huge && record_.private_shm && state_.has_huge_pages;
      add_notices();
    }
    return std::move(plan_);
  }

 private:
  bool is_provisional() const { return step_.id.kind == StepKind::external; }
  bool shares_shm() const { return state_.node.shm_owner == ShmOwner::node; }
  Bytes site_size() const {
    const Bytes size = state_.node.shm.size;
    return shares_shm() ? state_.totals.site_size_given(size) : record_.site_size.value_or(size);
  }

  Request request() const {
    // Slurm caps a cgroup at the node's RAM, which the check against free memory covers.
    const auto below_ram = [&](std::optional<Bytes> limit) {
      return limit < state_.node.total_memory ? limit : std::nullopt;
    };
    Request request{option_, step_.ranks, step_.job_memory, below_ram(state_.limits.job),
                    record_.store};
    if (request.memory) request.memory = least(request.memory, request.limit);
    // A job's declaration is not held against the smaller steps that inherit it.
    if (step_.option.is_own && is_checked(option_, policy_)) {
      request.limit = least(request.limit, least(step_.step_memory, below_ram(state_.limits.step)));
    }
    return request;
  }

  /// Under dry-run too, so that a site can see what it would gain.
  void count() {
    if (!plan_.decision || is_provisional()) return;
    const Decision& decision = *plan_.decision;
    Counters& counters = plan_.totals.counters;
    if (!decision.store) ++counters.rejected_jobs;
    if (!is_first_ || (policy_.dry_run && state_.record) || !decision.store) return;
    const Bytes room = decision.room + (shares_shm() ? plan_.node.others.room : 0);
    const Bytes site = site_size();
    const Bytes size = wanted_size(site, state_.node.shm.used(), room, plan_.node.ceiling);
    if (decision.room > 0 && size > site) ++counters.grown_jobs;
    if (decision.store == Store::disk) ++counters.disk_jobs;
  }

  void meet_job() {
    // A sweep that has already found the job gone then sees that it is back.
    if (!state_.record_is_held) record_.stepd = step_.id.stepd;
    record_.has_script |= step_.id.kind == StepKind::batch;
    if (record_.cgroup.empty() && !state_.cgroup.empty()) {
      record_.cgroup = state_.cgroup;
      record_.peak = record_.peak.value_or(0);
    }
    if (is_first_) record_.site_size = site_size();
  }

  void admit(const Decision& decision) {
    if (is_provisional()) {
      if (is_first_) record_.claims.room = decision.claims.room;
      return;
    }
    if (is_first_) {
      record_.claims = {};
      record_.store = decision.store;
      record_.private_shm = state_.node.shm_owner == ShmOwner::private_store;
      if (!step_.option.is_own) record_.option = option_text(option_);
      if (decision.store == Store::disk) {
        record_.disk_directory = state_.disk_directory;
        record_.disk_device = state_.node.disk.device;
      }
    }
    record_.claims = record_.claims + (decision.claims - record_.claims);  // they only rise
    record_.grant = step_.job_memory;
    record_.checked |= decision.checked;
    record_.usable = std::max(record_.usable, decision.usable);
  }

  void resize() {
    const FileSystem& shm = state_.node.shm;
    const bool claims_room = plan_.decision && plan_.decision->room > 0;
    if (shares_shm()) {
      if (claims_room) plan_.totals.ceiling = plan_.node.ceiling;
      auto resize = plan_resize(plan_.totals, shm,
                                claims_room ? Growth::claim : allowed_growth(policy_), state_.now);
      plan_.totals = std::move(resize.totals);
      plan_.shm_size = resize.size;
      plan_.restores_room = resize.restores && plan_.node.others.room + (is_first_ ? 0 : 1) > 0;
      return;
    }
    // Huge pages inflate thinly touched files, so let memory run out before the mount does.
    const bool is_huge = option_.huge && record_.private_shm;
    if (!claims_room && !is_huge) return;
    const Bytes room = is_huge ? plan_.node.ceiling : plan_.decision->room;
    const Bytes size = wanted_size(site_size(), shm.used(), room, plan_.node.ceiling);
    if (size > shm.size) plan_.shm_size = size;
  }

  SessionTarget session_target() const {
    const bool on_disk = record_.store == Store::disk;
    const auto declared = declared_bytes(option_, step_.ranks);
    SessionTarget target{.memory = step_.job_memory,
                         .declared_space = declared ? with_margin(*declared) : declared,
                         .store = on_disk ? state_.node.disk : state_.node.shm,
                         .on_disk = on_disk,
                         .is_nodes_shm = shares_shm()};
    // The job's own room, so that no other job's presence counts.
    if (on_disk || record_.claims.room > 0 || (!shares_shm() && policy_.grow)) {
      target.store.free = on_disk ? unlimited : std::max(site_size(), plan_.node.ceiling);
    }
    return target;
  }

  Settings settings() const {
    const Store store = *record_.store;
    const Bytes most = store == Store::disk ? unlimited : step_.step_memory.value_or(unlimited);
    Settings settings{.store = store,
                      .usable = std::min(record_.usable, most),
                      .checked = record_.checked,
                      .session = place_session(state_.session, session_target()),
                      .oversubscribed = step_.tasks_outnumber_cpus,
                      .sync_every = option_.sync_every,
                      .offload = option_.offload};
    if (record_.checked || settings.session != Session::stays) {
      settings.set_directory(state_.job_directory);
    }
    return settings;
  }

  void add_notices() {
    const auto add = [&](Notice notice, bool applies) {
      if (applies) plan_.notices.push_back(notice);
    };
    const bool on_disk = record_.store == Store::disk;
    const auto other_store = on_disk ? StoreChoice::memory : StoreChoice::disk;
    const bool lacks_private = option_.private_shm && !record_.private_shm;
    add(Notice::store_is_fixed,
        !is_first_ && step_.option.is_own &&
            (option_.store == other_store || (lacks_private && policy_.grow)));
    add(Notice::mounts_are_forbidden,
        lacks_private && !policy_.grow && (is_first_ || step_.option.is_own));
    add(Notice::no_private_store, is_first_ && lacks_private && policy_.grow);
    add(Notice::no_huge_pages,
        is_first_ && option_.huge && record_.private_shm && !state_.has_huge_pages);
    add(Notice::plan, option_.verbose);
    if (!plan_.decision || !option_.check) return;

    const Decision& decision = *plan_.decision;
    const bool is_guess = !decision.declared && !on_disk;
    add(Notice::ceiling, is_guess && policy_.max && policy_.grow &&
                             decision.asked > std::max(site_size(), plan_.node.ceiling));
    add(Notice::guess_does_not_fit, is_guess && !decision.in_memory.fits());
    add(Notice::tight_fit, !on_disk && leaves_ranks_little(plan_.request, decision));
    add(Notice::disk_fallback, is_first_ && on_disk && option_.store != StoreChoice::disk);
    add(Notice::what_to_bind, is_first_ && on_disk);
  }

  const StepFacts& step_;
  const JobOption& option_;
  const NodeState& state_;
  const SitePolicy& policy_;
  JobRecord record_;
  bool is_first_;  ///< no earlier step has chosen a store
  StepPlan plan_;
};

}  // namespace

StepPlan plan_step(const StepFacts& step, const NodeState& state, const SitePolicy& policy) {
  return Planning(step, state, policy).plan();
}

}  // namespace shmcheck
