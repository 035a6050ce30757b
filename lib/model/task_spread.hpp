// How Slurm spreads a job's CPUs and ranks over nodes that are all alike.
#pragma once

#include "model/cpu_offer.hpp"

namespace shmcheck {

/// Slurm fills the first nodes, and keeps a core or socket's worth for each that must follow.
/// Empty where the pool is too small.
Counts pick_nodes(const BookingCase& job, const CpuOffer& offer, std::uint64_t available);

/// The tasks for which the controller books CPUs.
std::uint64_t booked_tasks(const BookingCase& job, const Counts& offered);

/// One task on each node, and then a core's worth on each in turn. None where tasks are left over.
std::optional<Counts> deal_cpus(const BookingCase& job, const Counts& offered);

/// SLURM_TASKS_PER_NODE: without a count, as many as the CPUs allow.
Counts lay_out_ranks(const BookingCase& job, const Counts& cpus);

}  // namespace shmcheck
