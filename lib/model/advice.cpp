#include "model/advice.hpp"

#include <algorithm>

namespace shmcheck {
namespace {

/// The flags that turn `old` into `changed`.
std::vector<std::string> flags_between(const Request& old, const Request& changed) {
  std::vector<std::string> flags;
  if (changed.ranks != old.ranks)
    flags.push_back(fmt::format("--ntasks-per-node={}", changed.ranks));
  if (changed.memory != old.memory) flags.push_back("--mem=" + format_flag_size(*changed.memory));
  if (const auto text = option_text(changed.option); text != option_text(old.option)) {
    flags.push_back("--shmcheck=" + text);
  }
  return flags;
}

Request with_memory(Request request, Bytes memory) {
  if (!request.memory) return request;  // --mem does nothing where Slurm grants none
  // A site's cgroups may allow only a part of what is asked for.
  request.memory = std::max(*request.memory, memory);
  request.limit.reset();
  return request;
}

Request with_store(Request request, StoreChoice store) {
  request.option.store = store;
  request.option.check = true;
  request.option.huge &= store != StoreChoice::disk;
  return request;
}

Request with_size(Request request, Bytes size) {
  request.option.size = round_up(std::max<Bytes>(size, 1), MiB);
  request.option.size_is_per_rank = false;
  request.option.check = true;
  return request;
}

class Adviser {
 public:
  explicit Adviser(const Case& job)
      : job_(job), old_(job.request), decision_(decide(job.request, job.node, job.policy)) {
    fresh_.fixed_store.reset();
  }

  Advice before_running() const {
    const Request roomy =
        with_memory(fresh_, memory_to_ask(decision_.footprint.memory(), old_.ranks));
    const auto any_store = [](const Request& request) {
      return with_store(request, StoreChoice::automatic);
    };
    if (decision_.declared) {
      for (const auto& request : {roomy, any_store(roomy)}) {
        const auto store = store_for(request);
        if (store && store != Store::disk && request.memory != old_.memory) return ask(request);
      }
    }
    if (decision_.store) return {};
    for (const auto& request : {fresh_, any_store(fresh_)}) {
      if (store_for(request)) return ask(request);
    }
    if (!decision_.declared) return {Cure::skip_check, {"--shmcheck=off"}};
    if (decision_.busy) return {Cure::wait};
    return job_.node_name.empty() ? fewer_ranks(any_store(fresh_)) : other_nodes();
  }

  Advice after_success() const {
    if (measured() < MiB) return {};
    Request next = with_size(fresh_, measured());
    if (const auto declared = declared_bytes(old_.option, old_.ranks);
        declared >= *next.option.size - *next.option.size / 20 &&
        declared <= 2 * *next.option.size) {
      return {};
    }
    next.option.verbose = false;
    // Sparse windows run in less memory than their size, which a declaration is held against.
    if (old_.fixed_store != Store::disk && store_for(next) != old_.fixed_store) {
      next = with_memory(next, memory_to_ask(measured(), old_.ranks, job_.usage.own_peak));
    }
    return {Cure::declare, flags_between(old_, next)};
  }

  Advice after_death() const {
    const bool on_disk = old_.fixed_store == Store::disk;
    const bool memory_helps = old_.memory && job_.policy.grow && job_.usage.filled != Store::disk;
    const bool memory_is_the_bound = job_.trouble == Trouble::killed_for_memory ||
                                     old_.memory < std::max(job_.node.ceiling, job_.node.shm.size);
    if (job_.trouble == Trouble::killed_for_memory || (memory_helps && memory_is_the_bound)) {
      if (auto advice = more_memory(); advice.cure != Cure::none) return advice;
    }
    if (job_.usage.filled == Store::disk && known_need() > decision_.asked) {
      return ask(with_size(fresh_, *known_need()));
    }
    const bool movable = !job_.usage.mapped || job_.usage.mapped->movable;
    return movable && !on_disk ? to_disk() : Advice{};
  }

 private:
  std::optional<Store> store_for(const Request& request) const {
    if (request.memory > job_.node.total_memory && request.memory != old_.memory)
      return std::nullopt;
    return decide(request, job_.node, job_.policy).store;
  }

  Advice ask(const Request& request) const {
    const bool is_later_step = old_.fixed_store && job_.trouble == Trouble::does_not_fit;
    if (!is_later_step) return {Cure::ask, flags_between(old_, request)};
    Request job = old_;
    job.option = {};
    return {Cure::at_submission, flags_between(job, request)};
  }

  Advice other_nodes() const {
    if (decision_.on_disk.limit == Limit::tmp_disk || job_.node.tmp_disk < decision_.on_disk.need) {
      if (job_.node.tmp_disk && old_.option.store != StoreChoice::memory) {
        return {Cure::other_nodes, {"--tmp=" + format_flag_size(decision_.on_disk.need)}};
      }
    }
    return {Cure::other_nodes, {"--exclude=" + job_.node_name}};
  }

  Advice fewer_ranks(Request request) const {
    if (!request.option.size_is_per_rank) return {};
    // Halving keeps the search short however many ranks there are.
    while ((request.ranks /= 2) > 0) {
      if (store_for(request)) return ask(request);
    }
    return {};
  }

  Bytes measured() const {
    const auto& usage = job_.usage;
    const Mapped mapped = usage.mapped.value_or(Mapped{});
    return std::max(usage.peak.value_or(0) + mapped.on_disk, mapped.total());
  }

  /// A dead job's peak is only a lower bound, unless it had declared more, or had one window.
  std::optional<Bytes> known_need() const {
    const auto declared = declared_bytes(old_.option, old_.ranks);
    if (declared && with_margin(*declared) + decision_.footprint.transport >= measured()) {
      return std::max(*declared, measured());
    }
    if (job_.usage.mapped && job_.usage.mapped->windows == 1) return measured();
    return std::nullopt;
  }

  Advice more_memory() const {
    const Bytes had = old_.memory.value_or(unlimited);
    if (const auto need = known_need()) {
      const Bytes enough = memory_to_ask(*need, old_.ranks, job_.usage.own_peak);
      const Bytes memory = std::max(enough, decision_.declared ? had + had / 4 : 2 * had);
      if (memory <= job_.node.total_memory) return ask(with_memory(fresh_, memory));
      if (enough > job_.node.total_memory) return {};
    }
    if (had >= job_.node.total_memory - job_.node.total_memory / 10) return {};
    Request next = fresh_;
    next.memory = 0;
    next.option.verbose = true;
    auto flags = flags_between(old_, next);
    flags.front() = "--mem=0";
    return {Cure::measure, flags};
  }

  Advice to_disk() const {
    const Request on_disk = with_store(fresh_, StoreChoice::disk);
    if (const auto need = known_need(); need > decision_.asked || (need && !decision_.declared)) {
      return ask(with_size(on_disk, *need));
    }
    // As much as the disk takes, up to the job's memory.
    const Bytes space = minus(job_.node.disk.free, session_bytes);
    const Bytes most = std::min(space, job_.node.tmp_disk.value_or(unlimited)) / 100 * 85;
    Request next =
        with_size(on_disk, std::min(most, std::max(old_.memory.value_or(most), 2 * measured())));
    next.option.verbose = true;
    if (*next.option.size <= measured() || !store_for(next)) return {};
    return {Cure::measure, flags_between(old_, next)};
  }

  const Case& job_;
  const Request& old_;
  Request fresh_ = old_;  ///< as a new job would ask
  Decision decision_;
};

}  // namespace

Bytes memory_to_ask(Bytes windows, std::uint32_t ranks, Bytes own) {
  constexpr Bytes least_for_a_rank = 100 * MiB;
  return round_up(windows + std::max({windows / 9, ranks * least_for_a_rank, own + own / 4}), MiB);
}

bool leaves_ranks_little(const Request& request, const Decision& decision) {
  constexpr Bytes to_start_a_rank = 12 * MiB;
  return decision.declared && request.memory &&
         *request.memory < decision.footprint.memory() + request.ranks * to_start_a_rank;
}

Advice advise(const Case& job) {
  const Adviser adviser(job);
  if (job.trouble == Trouble::does_not_fit) return adviser.before_running();
  return job.trouble == Trouble::none ? adviser.after_success() : adviser.after_death();
}

}  // namespace shmcheck
