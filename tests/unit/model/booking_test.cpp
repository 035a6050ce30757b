// The figures are real Slurm's, for nodes of 2 x 10 x 2 CPUs and 64000 MiB at 1600 MiB a CPU.
#include "model/booking.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

const NodePool pool{NodeShape{2, 10, 2, 2}, 64000 * MiB, false, 4};
const Scheduling usual{.release = 2205, .default_memory = {1600 * MiB, true}};

/// "NODES x RANKS, MIB", or what stands in the way.
std::string booked(const Booking& booking, const Scheduling& scheduling = usual,
                   const NodePool& nodes = pool) {
  const Grant grant = book(booking, scheduling, nodes);
  if (grant.lack != Lack::nothing) return grant.obstacle;
  return fmt::format("{} x {}, {}", grant.nodes, grant.ranks,
                     grant.memory ? std::to_string(*grant.memory / MiB) : "none");
}

template <class T, class Value>
Scheduling with(T Scheduling::*field, Value value, int release = 2205) {
  Scheduling scheduling = usual;
  scheduling.*field = value;
  scheduling.release = release;
  return scheduling;
}

}  // namespace

TEST(Booking, MemoryFollowsUsableCpusOnWholeCores) {
  EXPECT_EQ(booked({.tasks = 1, .cpus_per_task = 8, .threads_per_core = 1}), "1 x 1, 12800");
  EXPECT_EQ(booked({.tasks = 1, .memory_per_cpu = 1000 * MiB}), "1 x 1, 2000");
  EXPECT_EQ(booked({.memory = 0}), "1 x 2, 64000");
  EXPECT_EQ(booked({.threads_per_core = 1, .sharing = Sharing::exclusive}), "1 x 20, 32000");
  EXPECT_EQ(booked({.tasks = 2, .cpus_per_node = 12}), "1 x 2, 19200");
}

TEST(Booking, CountsTheFullestNode) {
  EXPECT_EQ(booked({.min_nodes = 2, .max_nodes = 2, .tasks = 30}), "2 x 28, 44800");
  EXPECT_EQ(booked({.min_nodes = 2, .max_nodes = 2, .tasks = 30, .sharing = Sharing::exclusive}),
            "2 x 15, 64000");
  EXPECT_EQ(booked({.tasks = 100}), "3 x 40, 64000");
  EXPECT_EQ(booked({.min_nodes = 2, .max_nodes = 9, .tasks_per_node = 2}), "4 x 2, 3200");
}

TEST(Booking, FollowsWhatTheSiteHandsOut) {
  const Booking four{.tasks = 4};
  EXPECT_EQ(booked(four, with(&Scheduling::one_task_per_core, true)), "1 x 4, 12800");
  EXPECT_EQ(booked(four, with(&Scheduling::unit, Unit::socket)), "1 x 4, 64000");
  EXPECT_EQ(booked({.tasks = 3}, with(&Scheduling::unit, Unit::cpu)), "1 x 3, 4800");
  EXPECT_EQ(booked(four, with(&Scheduling::grants_memory, false)), "1 x 4, none");
}

TEST(Booking, MaxMemPerCpuAddsCpus) {
  const auto limited = with(&Scheduling::most_memory, MemoryRule{2000 * MiB, true});
  EXPECT_EQ(booked({.tasks = 1, .memory_per_cpu = 5000 * MiB}, limited), "1 x 1, 6668");
  EXPECT_EQ(book({.tasks = 1, .memory = 9000 * MiB}, limited, pool).usable_cpus, 6U);
}

TEST(Booking, LeavesOutWhatANodeReserves) {
  const NodePool reserving{NodeShape{2, 10, 2, 2, 2}, 60000 * MiB, true, 1};
  EXPECT_EQ(booked({.sharing = Sharing::exclusive}, usual, reserving), "1 x 36, 57600");
  EXPECT_EQ(booked({.memory = 0}, usual, reserving), "1 x 2, 60000");
}

TEST(Booking, MemoryCanGoByTheGpu) {
  EXPECT_EQ(booked({.tasks = 1, .gpus_per_node = 2},
                   with(&Scheduling::default_memory_per_gpu, 5000 * MiB)),
            "1 x 1, 10000");
}

TEST(Booking, ReleasesDifferOnTasksBelowTasksPerNode) {
  const Booking booking{.tasks = 2, .tasks_per_node = 5};
  EXPECT_EQ(book(booking, usual, pool).ranks, 5U);
  EXPECT_EQ(book(booking, with(&Scheduling::release, 2605, 2605), pool).ranks, 2U);
}

TEST(Booking, ReleasesDifferOnARangeOfNodesWithOneTaskOnEach) {
  const Booking booking{.min_nodes = 2, .max_nodes = 4, .tasks_per_node = 1};
  EXPECT_EQ(book(booking, usual, pool).nodes, 2U);
  EXPECT_EQ(book(booking, with(&Scheduling::release, 2605, 2605), pool).nodes, 4U);
}

TEST(Booking, ANodeMustHaveItsLeastCpusWithinTasksPerSocket) {
  EXPECT_THAT(booked({.tasks_per_socket = 2, .cpus_per_node = 9}), HasSubstr("40 CPUs"));
}

TEST(Booking, NamesWhatStandsInTheWay) {
  EXPECT_THAT(booked({.tasks_per_node = 21, .threads_per_core = 1}), HasSubstr("40 CPUs"));
  EXPECT_THAT(booked({.memory = 64001 * MiB}), HasSubstr("64000 MiB of memory"));
  EXPECT_THAT(booked({.min_nodes = 5}), HasSubstr("4 nodes"));
  EXPECT_THAT(booked({.min_nodes = 3}, with(&Scheduling::max_nodes, 2U)),
              HasSubstr("MaxNodes is 2"));
  EXPECT_THAT(
      booked({.memory = 5000 * MiB}, with(&Scheduling::most_memory, MemoryRule{4000 * MiB})),
      HasSubstr("MaxMemPerNode is 4000 MiB"));
}

TEST(Booking, WithoutAShapeRanksAreSpreadEvenly) {
  EXPECT_EQ(booked({.min_nodes = 2, .max_nodes = 2, .tasks = 30}, usual, {}), "2 x 15, 24000");
  EXPECT_EQ(booked({.tasks = 100'000'000, .tasks_per_node = 100}, {}, {}), "1000000 x 100, none");
}

}  // namespace shmcheck
