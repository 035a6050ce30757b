// In slurmstepd before the fork: all that can be done once for every task.
#include "model/layout.hpp"
#include "node/file_system.hpp"
#include "plugin/hooks.hpp"
#include "plugin/step.hpp"
#include "store/job_directory.hpp"
#include "store/release.hpp"
#include "store/shm_mount.hpp"

namespace shmcheck {
namespace {

/// namespace/linux starts slurmstepd itself inside the job's namespace, with the job's /dev/shm.
dev_t find_node_shm(const std::optional<Ledger>& ledger) {
  const dev_t seen = device_of(shm_path);
  if (!ledger) return seen;
  const auto slurmd = ledger->noted_slurmd().value_or(SlurmdNote{.shm = seen});
  return slurmd.shm == seen || slurmd.mount_namespace == own_mount_namespace() ? seen : slurmd.shm;
}

std::optional<JobRecord> find_record(const std::optional<Ledger>& ledger, const Step& step) {
  auto record = ledger ? ledger->job(step.job.number) : std::nullopt;
  if (!ledger || !record || (record->id.uid == step.job.uid && !step.is_batch)) return record;
  // An earlier job with this id, or an earlier run of this job, missed its epilog.
  if (!release_job(*ledger, record->id,
                   std::chrono::steady_clock::now() + std::chrono::seconds(1))) {
    throw Fault(
        "an earlier job with this id left a directory; run `shmcheck clean` after this one");
  }
  settle_node(*ledger, 0);
  return std::nullopt;
}

void warn_of_conflicts(Step& step, const JobRecord& record) {
  const auto& option = step.request.option;
  const auto other_kind = record.store == Store::disk ? StoreChoice::memory : StoreChoice::disk;
  if (step.has_own_option &&
      (option.store == other_kind || (option.private_shm && !record.private_shm))) {
    step.warnings.push_back(fmt::format(
        "the job's first step here fixed its store as {}; to change it, give --shmcheck to sbatch "
        "or salloc",
        store_name(record.store)));
  }
}

void prepare_private_shm(Step& step) {
  const bool asked = step.request.option.private_shm;
  if (asked && !step.policy.grow) {
    step.warnings.emplace_back("private and huge need a mount, which this site forbids; drop them");
  }
  step.wants_private_shm = step.record ? step.record->private_shm
                                       : step.policy.grow && (asked || step.policy.private_shm);
  if (step.wants_private_shm && !step.policy.dry_run && device_of(shm_path) == step.node_shm &&
      !slurm_has_namespace(step.job.number)) {
    enter_private_shm(Ledger::create(log_line), step.job.number);
  }
}

/// The usual outcome. Setting its variables before the fork spares each task the work.
Outcome expected_outcome(const Step& step) {
  const Bytes memory = step.request.memory;
  const JobRecord usual{.store = step.wants_private_shm ? Store::private_shm : Store::shm,
                        .checked = is_checked(step.request.option, step.policy),
                        .usable = std::min(memory, step.memory.available)};
  return step.outcome_of(step.record ? *step.record : usual, job_directory_path(step.job));
}

void prepare(const Spank& spank, Step& step) {
  const auto ledger = Ledger::open(log_line);
  if (!step.policy.dry_run) step.record = find_record(ledger, step);
  if (step.record) warn_of_conflicts(step, *step.record);
  step.request.ranks = count_ranks(spank, step);
  if (step.needs_decision()) step.memory = read_memory();
  step.node_shm = find_node_shm(ledger);
  prepare_private_shm(step);
  if (!step.policy.dry_run) step.expected = expected_outcome(step);
  step.board = &Board::create();
  if (step.request.option.verbose && !step.policy.dry_run) {
    step.sampler = std::make_unique<PeakSampler>(
        std::vector<std::string>{std::string(shm_path) + "/", step.tmp_fs() + "/shmcheck."});
  }
}

/// Slurm makes a TMPDIR that does not exist yet, so its parent speaks for it.
FileSystem file_system_holding(const std::string& path) {
  const FileSystem found = file_system_at(path);
  if (found.kind != FileSystemKind::missing) return found;
  return file_system_at(path.substr(0, path.rfind('/', path.find_last_not_of('/')) + 1));
}

}  // namespace

void prepare_step(const Spank& spank) {
  auto step = read_step(spank);
  if (!step) return;
  try {
    prepare(spank, *step);
  } catch (const Fault& fault) {
    step->fault = fault.what();
    step->expected = {};
    if (step->board == nullptr) step->board = &Board::create();
  }
  current_step = new Step(std::move(*step));
}

void set_expected_variables(const Spank& spank) {
  if (current_step == nullptr || current_step->expected.verdict != Outcome::Verdict::admitted) {
    return spank.set_variables(nullptr);
  }
  // This hook runs as the user, which is who should be looking at a path of the user's choice.
  Step& step = *current_step;
  const std::string place(default_session_place(spank.job_environment()));
  step.settings = {.option = step.request.option,
                   .session_place = file_system_holding(place),
                   .session_is_chosen = place != "/tmp" && place != "/tmp/",
                   .declared_space = with_margin(
                       declared_bytes(step.request.option, step.request.ranks).value_or(0)),
                   .oversubscribed = step.tasks_outnumber_cpus};
  const auto settings = step.settings_for(step.expected);
  spank.set_variables(&settings);
  if (step.is_batch) {
    spank_setenv(spank.handle(), layout_variable, job_layout(spank.job_environment()).c_str(), 1);
  }
}

}  // namespace shmcheck
