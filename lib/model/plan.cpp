#include "model/plan.hpp"

#include <algorithm>
#include <array>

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

class Decision {
 public:
  Decision(const Request& request, const Node& node, const SitePolicy& policy)
      : request_(request), node_(node), pending_(node.others - node.written) {
    const auto declared = declared_bytes(request.option, request.ranks);
    plan_.checked = is_checked(request.option, policy);
    plan_.declared = declared.has_value();
    plan_.asked =
        declared.value_or(std::min(request.memory, request.limit) * policy.share_percent / 100);
    plan_.footprint = footprint_of(plan_.asked);
    grows_ = policy.grow && (request.memory > 0 || plan_.declared);
    if (!shares_shm()) pending_.shm = 0;
  }

  Plan plan() && {
    plan_.in_memory = tighter(memory_bound(), shm_bound(plan_.footprint.space()));
    plan_.on_disk = disk_offer();
    plan_.store = choose_store();
    if (plan_.store) {
      size_shm();
      reserve();
      plan_.usable = usable();
      plan_.directory_on_disk = plan_.checked ? uses_disk() : disk_is_roomier();
    }
    return plan_;
  }

 private:
  Footprint footprint_of(Bytes total) const {
    return footprint({total, request_.option.windows, request_.ranks}, Library::any,
                     node_.page_size);
  }
  bool shares_shm() const { return node_.shm_owner == ShmOwner::node; }
  bool uses_disk() const { return plan_.store == Store::disk; }
  bool uses_memory() const { return !uses_disk() || node_.tmp.kind == FileSystemKind::memory; }
  Bytes job_memory() const { return request_.memory > 0 ? request_.memory : unlimited; }
  Bytes shm_space() const { return grows_ ? unlimited : minus(node_.shm.free, pending_.shm); }

  Offer memory_bound() const {
    // A guess always fits the job's memory, and is too rough to hold against free memory.
    const Bytes limit = std::min(job_memory(), request_.limit);
    if (!plan_.declared) return {Limit::job_memory, plan_.asked, limit};
    const Bytes need = plan_.footprint.memory();
    return tighter({Limit::job_memory, need, limit},
                   {Limit::free_memory, need, minus(node_.free_memory, pending_.memory)});
  }

  Offer shm_bound(Bytes need) const { return {Limit::shm_space, need, shm_space()}; }

  Offer disk_bound() const {
    const Bytes need = plan_.footprint.window_space();
    const Bytes configured = node_.tmp_disk > 0 ? node_.tmp_disk : unlimited;
    return tighter({Limit::disk_space, need, minus(node_.tmp.free, pending_.disk)},
                   {Limit::tmp_disk, need, minus(configured, node_.others.disk)});
  }

  Offer disk_offer() const {
    if (!node_.tmp.is_local()) return {Limit::no_disk, plan_.footprint.window_space(), 0};
    const Offer transport = shm_bound(least_transport_space(plan_.footprint, request_.ranks));
    if (!transport.fits()) return transport;
    return node_.tmp.kind == FileSystemKind::memory ? tighter(disk_bound(), memory_bound())
                                                    : disk_bound();
  }

  std::optional<Store> choose_store() const {
    const auto choice = request_.option.store;
    if (!plan_.checked || (choice != StoreChoice::disk && plan_.in_memory.fits())) {
      return node_.shm_owner == ShmOwner::private_store ? Store::private_shm : Store::shm;
    }
    if (choice != StoreChoice::memory && plan_.on_disk.fits()) return Store::disk;
    return std::nullopt;
  }

  /// Room for a window as large as the job's memory, since only Open MPI and Intel MPI can be
  /// pointed elsewhere. It grants nothing: tmpfs pages are charged to the job.
  Bytes room() const {
    if (!grows_) return 0;
    const Bytes window = std::max(request_.memory, uses_disk() ? 0 : plan_.asked);
    return round_up(footprint_of(window).space(), MiB);
  }

  void size_shm() {
    if (shares_shm()) plan_.claims.room = room();
    Bytes size = grows_ ? node_.shm.used() + room() + (shares_shm() ? node_.others.room : 0) : 0;
    // Huge pages inflate thinly touched files, so let memory run out before the mount does.
    if (request_.option.huge && plan_.store == Store::private_shm) {
      size = std::max(size, with_margin(node_.total_memory));
    }
    if (size > node_.shm.size) plan_.grow_to = round_up(size, MiB);
  }

  void reserve() {
    if (!plan_.checked) return;
    const auto& print = plan_.footprint;
    if (plan_.declared && uses_memory()) {
      plan_.claims.memory = bounded_reservation(print.memory(), node_.total_memory);
    }
    if (uses_disk()) plan_.claims.disk = bounded_reservation(print.window_space(), node_.tmp.size);
    if (!grows_ && shares_shm()) {
      plan_.claims.shm = bounded_reservation(uses_disk() ? print.resident_transport : print.space(),
                                             node_.shm.size);
    }
  }

  Bytes usable() const {
    const Bytes space = uses_disk() ? disk_bound().has : shm_space();
    if (!uses_memory()) return space;
    const Bytes granted = request_.memory > 0 || !grows_ ? job_memory() : plan_.asked;
    return std::min({space, granted, node_.free_memory});
  }

  /// Open MPI up to 3.1.0 keeps windows in its session directory, on disk, where they may outgrow
  /// the job's memory. An unchecked job keeps that wherever the disk holds more than /dev/shm.
  bool disk_is_roomier() const {
    const Bytes in_shm = grows_ ? room() + node_.others.room : node_.shm.free;
    return node_.tmp.kind == FileSystemKind::disk && minus(node_.tmp.free, pending_.disk) > in_shm;
  }

  const Request& request_;
  const Node& node_;
  Claims pending_;
  bool grows_ = false;
  Plan plan_;
};

}  // namespace

std::string_view store_name(Store store) {
  if (store == Store::disk) return "disk";
  return store == Store::private_shm ? "private" : "shm";
}

std::string_view kind_name(FileSystemKind kind) {
  constexpr std::array names{"missing", "memory", "disk", "network"};
  return names.at(static_cast<std::size_t>(kind));
}

bool is_checked(const JobOption& option, const SitePolicy& policy) {
  return !option.off && (option.check || policy.enforce_all);
}

Claims Claims::operator+(const Claims& other) const {
  return {room + other.room, memory + other.memory, shm + other.shm, disk + other.disk};
}

Claims Claims::operator-(const Claims& other) const {
  return {minus(room, other.room), minus(memory, other.memory), minus(shm, other.shm),
          minus(disk, other.disk)};
}

Plan decide(const Request& request, const Node& node, const SitePolicy& policy) {
  return Decision(request, node, policy).plan();
}

Bytes size_after_release(const FileSystem& shm, Bytes site_size, Bytes room) {
  return std::min(shm.size, std::max(site_size, shm.used() + room));
}

}  // namespace shmcheck
