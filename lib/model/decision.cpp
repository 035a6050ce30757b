#include "model/decision.hpp"

#include <algorithm>

namespace shmcheck {
namespace {

/// Of two bounds, the first that fails, or else the one with less to spare.
Offer tighter(const Offer& a, const Offer& b) {
  if (!a.fits()) return a;
  if (!b.fits()) return b;
  return a.has - a.need <= b.has - b.need ? a : b;
}

/// A tenth of a shared store stays open to others, whatever one job declares.
Bytes bounded_reservation(Bytes need, Bytes store_size) {
  return std::min(need, store_size - store_size / 10);
}

class Weighing {
 public:
  Weighing(const Request& request, const Node& node, const SitePolicy& policy)
      : request_(request), node_(node), pending_(node.others - node.written) {
    const auto declared = declared_bytes(request.option, request.ranks);
    result_.checked = is_checked(request.option, policy);
    result_.declared = declared.has_value();
    result_.asked =
        declared.value_or(request.memory ? job_limit() * policy.share_percent / 100 : 0);
    result_.footprint = footprint_of(result_.asked);
    grows_ = policy.grow && (request.memory || result_.declared);
    if (!shares_shm()) pending_.shm = 0;
  }

  Decision decision() && {
    result_.in_memory = memory_offer();
    result_.on_disk = disk_offer();
    result_.store = choose_store();
    if (result_.store) {
      result_.room = room();
      result_.claims = claims();
      result_.usable = usable();
    }
    return result_;
  }

 private:
  Footprint footprint_of(Bytes total) const {
    return footprint({total, request_.option.windows, request_.ranks}, Library::any,
                     node_.page_size);
  }
  bool shares_shm() const { return node_.shm_owner == ShmOwner::node; }
  bool uses_disk() const { return result_.store == Store::disk; }
  bool uses_memory() const { return !uses_disk() || node_.disk.kind == FileSystemKind::memory; }
  Bytes job_limit() const {
    return std::min(request_.memory.value_or(unlimited), request_.limit.value_or(unlimited));
  }
  Bytes shm_capacity() const {
    return grows_ ? std::max(node_.shm.size, node_.ceiling) : node_.shm.size;
  }
  Bytes shm_space() const { return minus(shm_capacity(), node_.shm.used() + pending_.shm); }

  /// A guess always fits the job's memory, and is too rough to hold against free memory.
  Offer memory_bound() const {
    if (!result_.declared) return {Limit::job_memory, result_.asked, job_limit()};
    const Bytes need = result_.footprint.memory();
    return tighter({Limit::job_memory, need, job_limit()},
                   {Limit::free_memory, need, minus(node_.free_memory, pending_.memory)});
  }

  /// Likewise, a guess is held only against a /dev/shm that may not grow.
  Offer shm_bound(Bytes need, std::uint64_t files) const {
    const Offer space{grows_ ? Limit::ceiling : Limit::shm_space, need, shm_space()};
    if (!result_.declared) return grows_ ? Offer{Limit::ceiling, need, unlimited} : space;
    if (!node_.shm.writable) return {Limit::shm_read_only, std::max<Bytes>(need, 1), 0};
    if (files > node_.shm.free_inodes) return {Limit::shm_inodes, files, node_.shm.free_inodes};
    return space;
  }

  std::uint64_t transport_files() const { return request_.ranks + 1; }

  Offer memory_offer() const {
    return tighter(memory_bound(), shm_bound(result_.footprint.space(),
                                             transport_files() + request_.option.windows));
  }

  Offer disk_bound() const {
    const Bytes need = result_.footprint.disk_space();
    return tighter(
        {Limit::disk_space, need, minus(node_.disk.free, pending_.disk)},
        {Limit::tmp_disk, need, minus(node_.tmp_disk.value_or(unlimited), node_.others.disk)});
  }

  Offer disk_offer() const {
    const FileSystem& disk = node_.disk;
    const Bytes need = result_.footprint.disk_space();
    const std::uint64_t files = session_inodes + request_.ranks + request_.option.windows;
    if (!disk.is_local()) return {Limit::no_disk, need, 0};
    if (!disk.writable) return {Limit::disk_read_only, need, 0};
    if (files > disk.free_inodes) return {Limit::disk_inodes, files, disk.free_inodes};
    const Offer transport =
        shm_bound(least_transport_space(result_.footprint, request_.ranks), transport_files());
    if (!transport.fits()) return transport;
    return disk.kind == FileSystemKind::memory ? tighter(disk_bound(), memory_bound())
                                               : disk_bound();
  }

  std::optional<Store> choose_store() const {
    const auto choice = request_.store_choice();
    const Store memory =
        node_.shm_owner == ShmOwner::private_store ? Store::private_shm : Store::shm;
    if (!result_.checked) return request_.fixed_store.value_or(memory);
    if (choice != StoreChoice::disk && result_.in_memory.fits()) return memory;
    if (choice == StoreChoice::memory || !result_.on_disk.fits()) return std::nullopt;
    // A guess never moves windows. It rejects only a node on which no store could hold it.
    return choice == StoreChoice::disk || result_.declared ? Store::disk : memory;
  }

  /// Room for a window as large as the job's memory, since only Open MPI and Intel MPI can be
  /// pointed elsewhere, and for the declared size even on disk, since a program may check /dev/shm
  /// itself. It grants nothing: tmpfs pages are charged to the job.
  Bytes room() const {
    if (!grows_) return 0;
    const Bytes window = std::max(request_.memory.value_or(0), result_.asked);
    return round_up(footprint_of(window).space(), MiB);
  }

  Claims claims() const {
    Claims claims{.room = shares_shm() ? result_.room : 0};
    if (!result_.checked || !(uses_disk() || result_.in_memory.fits())) return claims;
    const Footprint& needs = result_.footprint;
    if (result_.declared && uses_memory()) {
      claims.memory = bounded_reservation(needs.memory(), node_.total_memory);
    }
    if (uses_disk()) claims.disk = bounded_reservation(needs.disk_space(), node_.disk.size);
    if (shares_shm() && (result_.declared || !grows_)) {
      claims.shm = bounded_reservation(uses_disk() ? needs.resident_transport : needs.space(),
                                       shm_capacity());
    }
    return claims;
  }

  Bytes usable() const {
    const Bytes space = uses_disk() ? disk_bound().has : shm_space();
    if (!uses_memory()) return space;
    const Bytes granted = request_.memory.value_or(grows_ ? result_.asked : unlimited);
    return std::min({space, granted, node_.free_memory});
  }

  const Request& request_;
  const Node& node_;
  Claims pending_;
  bool grows_ = false;
  Decision result_;
};

/// The node at best, once the jobs that hold reservations have ended.
Node without_reservations(Node node) {
  node.free_memory = std::min(node.free_memory + node.others.memory, node.total_memory);
  node.shm.free = std::min(node.shm.free + node.others.shm, node.shm.size);
  node.disk.free = std::min(node.disk.free + node.others.disk, node.disk.size);
  node.others = node.written = {};
  return node;
}

}  // namespace

StoreChoice Request::store_choice() const {
  if (!fixed_store) return option.store;
  return fixed_store == Store::disk ? StoreChoice::disk : StoreChoice::memory;
}

bool is_checked(const JobOption& option, const SitePolicy& policy) {
  return !option.off && (option.check || policy.enforce_all);
}

Decision decide(const Request& request, const Node& node, const SitePolicy& policy) {
  Decision decision = Weighing(request, node, policy).decision();
  decision.busy = !decision.store && node.others != Claims{} &&
                  Weighing(request, without_reservations(node), policy).decision().store;
  return decision;
}

bool written_matters(const Request& request, const Node& node, const SitePolicy& policy) {
  Node all_written = node;
  all_written.written = node.others;
  return Weighing(request, all_written, policy).decision().store !=
         Weighing(request, node, policy).decision().store;
}

}  // namespace shmcheck
