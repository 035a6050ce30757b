#include "store/admission.hpp"

#include "node/fault.hpp"
#include "node/file_system.hpp"
#include "store/job_directory.hpp"
#include "store/shm_mount.hpp"

namespace shmcheck {
namespace {

Node observe_node(const Applicant& applicant, const Claims& others) {
  const auto& memory = applicant.memory;
  Node node{.page_size = memory.page_size,
            .total_memory = memory.total + memory.swap,
            .free_memory = memory.available,
            .shm = file_system_at(shm_path),
            .shm_owner = applicant.shm_owner,
            .tmp = file_system_at(applicant.tmp_fs),
            .others = others,
            .written = {.memory = memory.shared}};
  if (node.shm.kind != FileSystemKind::memory) {
    throw Fault("/dev/shm is not a writable tmpfs; mount one there");
  }
  return node;
}

/// Whether the job missed a store that it might have had but for others' reservations.
bool is_crowded_out(const Plan& plan, const Claims& others) {
  const auto short_of = [](const Offer& offer, Limit limit) {
    return !offer.fits() && offer.limit == limit;
  };
  if (!plan.checked) return false;
  return (others.shm > 0 && short_of(plan.in_memory, Limit::shm_space)) ||
         (others.disk > 0 && !plan.store && short_of(plan.on_disk, Limit::disk_space));
}

Admission decide_now(const Ledger* ledger, const NodeRecord& totals,
                     const std::optional<JobRecord>& earlier, const Applicant& applicant,
                     const SitePolicy& policy) {
  Request request = applicant.request;
  if (earlier && is_checked(request.option, policy)) {
    request.option.store = earlier->store == Store::disk ? StoreChoice::disk : StoreChoice::memory;
  }
  const Claims others = totals.claims - (earlier ? earlier->claims : Claims{});
  Admission admission{.node = observe_node(applicant, others)};
  Node& node = admission.node;
  admission.plan = decide(request, node, policy);
  if (admission.plan.store.value_or(Store::disk) == Store::disk) {
    node.tmp_disk = applicant.read_tmp_disk();
    admission.plan = decide(request, node, policy);
  }
  if (ledger != nullptr && is_crowded_out(admission.plan, others)) {
    // What others have written was counted twice. Measuring it is slow, so it waits until now.
    auto jobs = ledger->jobs();
    jobs.erase(applicant.id.number);
    node.written = node.written + measure_written(jobs);
    node.shm = file_system_at(shm_path);
    node.tmp = file_system_at(applicant.tmp_fs);
    admission.plan = decide(request, node, policy);
  }
  admission.site_size = totals.site_size_given(admission.node.shm.size);
  return admission;
}

JobRecord first_record(const Applicant& applicant, const Admission& admission, Store store) {
  JobRecord record{.id = applicant.id,
                   .stepd = static_cast<std::uint32_t>(applicant.stepd),
                   .store = store,
                   .private_shm = applicant.shm_owner == ShmOwner::private_store,
                   .site_size = applicant.shm_owner == ShmOwner::node ? admission.site_size : 0};
  if (admission.plan.directory_on_disk) {
    record.disk_directory = new_disk_directory_path(applicant.tmp_fs, applicant.id);
  }
  return record;
}

}  // namespace

Admission preview(const Ledger* ledger, const Applicant& applicant, const SitePolicy& policy) {
  return decide_now(ledger, ledger != nullptr ? ledger->node() : NodeRecord{}, std::nullopt,
                    applicant, policy);
}

Admission admit(const Ledger& ledger, const Applicant& applicant, const SitePolicy& policy) {
  const Fd held = ledger.lock();
  NodeRecord totals = ledger.node();
  const auto earlier = ledger.job(applicant.id.number);
  Admission admission = decide_now(&ledger, totals, earlier, applicant, policy);
  const Plan& plan = admission.plan;
  if (!plan.store) {
    ++totals.rejected_jobs;
    ledger.save(totals);
    return admission;
  }

  JobRecord record = earlier ? *earlier : first_record(applicant, admission, *plan.store);
  const Claims added = plan.claims - record.claims;
  record.claims = record.claims + added;
  record.grant = applicant.grant;
  record.checked |= plan.checked;
  record.usable = std::max(record.usable, plan.usable);
  totals.claims = totals.claims + added;
  totals.grown_jobs += !earlier && plan.grow_to > 0 ? 1 : 0;
  totals.disk_jobs += !earlier && plan.store == Store::disk ? 1 : 0;
  if (plan.grow_to > 0 && applicant.shm_owner == ShmOwner::node) {
    totals.site_size = admission.site_size;
    totals.previous_size = admission.node.shm.size;
    totals.set_size = plan.grow_to;
  }
  // Records first: whatever stops this process, clean-up then knows what to undo.
  ledger.save(totals);
  ledger.save(record);
  try {
    if (plan.grow_to > 0) resize_shm(plan.grow_to);
  } catch (const Fault&) {
    if (!earlier) ledger.forget(record.id.number);  // or later steps would count on the room
    throw;
  }
  admission.record = std::move(record);
  return admission;
}

}  // namespace shmcheck
