#include "store/admission.hpp"

#include "node/cgroup.hpp"
#include "node/fault.hpp"
#include "node/memory.hpp"
#include "node/processes.hpp"
#include "store/job_directory.hpp"

namespace shmcheck {
namespace {

/// How much of its reservations each job has filled, which free space already reflects.
struct Written {
  Node before;  ///< what was free when the measuring began
  std::vector<std::pair<Slot, Claims>> by_job{};
};

Written measure_written(const Ledger& ledger, const Node& node, const std::string& own_file) {
  const Deadline deadline = in(std::chrono::seconds(1));
  Written written{node};
  std::optional<std::vector<MappedFile>> mapped;
  for (const auto& slot : ledger.slots()) {
    if (!slot.record || slot.file == own_file) continue;
    const JobRecord& job = *slot.record;
    const Claims& claims = job.claims;
    const Bytes shared =
        claims.memory + claims.shm > 0 ? read_sample(job.cgroup).value_or(Sample{}).shared : 0;
    Claims filled{.memory = std::min(shared, claims.memory), .shm = std::min(shared, claims.shm)};
    if (claims.disk > 0 && job.disk_device.value_or(node.disk.device) == node.disk.device) {
      if (!mapped) mapped = shared_files(all_processes());
      filled.disk = std::min(written_on_disk(job, *mapped, deadline), claims.disk);
    }
    if (filled != Claims{}) written.by_job.emplace_back(slot, filled);
  }
  return written;
}

/// What a job has freed since it was measured must not count twice.
void take_written(Node& node, const Written& written, const Ledger& ledger) {
  node.free_memory = std::min(read_memory().available, written.before.free_memory);
  node.shm.free = minus(node.shm.size, std::max(node.shm.used(), written.before.shm.used()));
  node.disk.free = std::min(node.disk.free, written.before.disk.free);
  for (const auto& [slot, filled] : written.by_job) {
    const auto now = ledger.reread(slot).record;
    if (now && now->started == slot.record->started) node.written = node.written + filled;
  }
}

NodeState observe(const Host& host, const Applicant& applicant, const Slot& slot) {
  if (slot.is_corrupt) {
    throw Fault(fmt::format("{}/{} is corrupt; it is removed when the job ends", host.ledger.path(),
                            slot.file));
  }
  NodeState state = applicant.readings;
  state.now = file_clock_now();
  const bool was_writable = state.node.shm.writable;
  state.node.shm = host.shm.read();
  if (state.node.shm.kind != FileSystemKind::memory || !state.node.shm.writable) {
    throw Fault("/dev/shm is not a writable tmpfs; mount one there");
  }
  state.node.shm.writable = was_writable;  // for the user, and not for root
  state.node.disk = applicant.disk.read();
  state.totals = host.ledger.node(state.node.shm.size);
  state.record = slot.record;
  state.record_is_held = slot.record && is_alive(slot.record->stepd);
  return state;
}

/// Records first: whatever stops this process, clean-up then knows what to undo.
void carry_out(const Host& host, const Slot& slot, const NodeState& state, const StepPlan& plan) {
  if (plan.totals != state.totals) host.ledger.save(plan.totals);
  try {
    if (plan.record && plan.record != slot.record) host.ledger.save(slot.file, *plan.record);
    if (plan.shm_size) host.shm.resize(*plan.shm_size);
  } catch (const Fault&) {
    // Or later steps would count on the room.
    slot.record ? host.ledger.save(slot.file, *slot.record) : host.ledger.forget(slot);
    host.ledger.save(state.totals);
    throw;
  }
  if (plan.decision && plan.decision->checked && !plan.rejects && plan.record->has_script) {
    const auto line = host.ledger.line();
    if (const auto rest = without_waiter(line, plan.record->name); rest != line)
      host.ledger.save(rest);
  }
}

std::string provide_directories(const Host& host, const JobRecord& record, const std::string& usual,
                                gid_t gid) {
  auto path = record.store == Store::disk ? provide_disk_store(record, usual, gid)
              : provide_directory(usual, record.id.uid, gid) ? usual
                                                             : "";
  if (path != usual) {
    host.ledger.log(
        fmt::format("job {}: {} is taken by something that is not the job's, and goes unused; find "
                    "out who made it",
                    record.id.number, usual));
  }
  return path;
}

StepPlan plan_and_reserve(const Host& host, const Applicant& applicant) {
  const StepId& id = applicant.step.id;
  std::optional<std::optional<Bytes>> tmp_disk;
  std::optional<Written> written;
  while (true) {  // at most three turns, as each slow reading is taken once
    Slot slot;
    StepPlan plan;
    {
      const Lock held = host.ledger.lock();
      slot = host.ledger.slot(id.job.number, id.node);
      NodeState state = observe(host, applicant, slot);
      if (tmp_disk) state.node.tmp_disk = *tmp_disk;
      if (written) take_written(state.node, *written, host.ledger);
      plan = plan_step(applicant.step, state, applicant.policy);
      const bool lacks_written =
          !written && plan.decision && written_matters(plan.request, plan.node, applicant.policy);
      if (!lacks_written && (tmp_disk || !plan.rests_on_tmp_disk())) {
        carry_out(host, slot, state, plan);
        return plan;
      }
    }
    if (tmp_disk) {
      plan.node.free_memory = read_memory().available;
      written = measure_written(host.ledger, plan.node, slot.file);
    } else {
      tmp_disk = applicant.read_tmp_disk();
    }
  }
}

}  // namespace

StepPlan admit(const Host& host, const Applicant& applicant) {
  StepPlan plan = plan_and_reserve(host, applicant);
  if (plan.restores_room) host.ledger.log(restored_text(plan.node.shm.size, *plan.shm_size));
  if (plan.uses_huge_pages) host.shm.remount("huge=within_size");
  if (plan.settings && !plan.settings->directory().empty()) {
    plan.settings->set_directory(
        provide_directories(host, *plan.record, plan.settings->directory(), applicant.step.gid));
  }
  return plan;
}

}  // namespace shmcheck
