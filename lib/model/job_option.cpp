#include "model/job_option.hpp"

#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr std::size_t longest_option = 256;
constexpr std::uint32_t largest_count = 1'000'000;
constexpr std::uint32_t default_sync_every = 100;  // at 10, the barriers cost a reduce loop 30%

Result<void> set_size(JobOption& option, std::string_view text, bool per_rank) {
  if (option.size) return refuse("it is a second size; give one, with a point for decimals");
  option.check = true;
  option.size_is_per_rank = per_rank;
  return assign(option.size, parse_size(text));
}

Result<StoreChoice> parse_store(std::string_view text) {
  if (text == "auto") return StoreChoice::automatic;
  if (text == "memory") return StoreChoice::memory;
  if (text == "disk") return StoreChoice::disk;
  return refuse("there is no such store");
}

bool* find_switch(JobOption& option, std::string_view name) {
  if (name == "private") return &option.private_shm;
  if (name == "huge") return &option.huge;
  if (name == "offload") return &option.offload;
  if (name == "verbose") return &option.verbose;
  if (name == "off") return &option.off;
  return nullptr;
}

Result<void> read_item(JobOption& option, std::string_view item) {
  const auto lowered = lower(item);
  const auto [key, given] = key_value(lowered);
  const auto value = given.value_or("");
  if (key == "per-node" || key == "per-rank") return set_size(option, value, key == "per-rank");
  if (key == "windows") {
    option.check = true;
    return assign(option.windows, parse_count(value, 1, largest_count));
  }
  if (key == "store") {
    option.check = true;
    return assign(option.store, parse_store(value));
  }
  if (key == "sync") {
    return assign(option.sync_every,
                  given ? parse_count(value, 1, largest_count) : default_sync_every);
  }
  if (bool* flag = find_switch(option, key)) {
    if (given) return refuse("it takes no value");
    *flag = true;
    return {};
  }
  if (!given && key.find_first_of("0123456789.-") == 0) return set_size(option, key, false);
  return refuse("there is no such item");
}

}  // namespace

Result<JobOption> parse_job_option(std::string_view text) {
  if (text.size() > longest_option) {
    return refuse("--shmcheck is {} characters long; shorten it to {}", text.size(),
                  longest_option);
  }
  JobOption option;
  const auto items = split(text, ",");
  option.check = items.empty();
  for (const auto item : items) {
    if (const auto read = read_item(option, item); !read) {
      return refuse(
          "bad --shmcheck item {}: {}. Accepted: SIZE, per-node=SIZE, per-rank=SIZE, windows=N, "
          "store=auto|memory|disk, private, huge, sync[=N], offload, verbose, off",
          quoted_text(item), read.error());
    }
  }
  if (option.huge && option.store == StoreChoice::disk) {
    return refuse("--shmcheck: huge pages are memory, so huge excludes store=disk; drop one");
  }
  option.private_shm |= option.huge;
  return option;
}

std::string option_text(const JobOption& option) {
  std::vector<std::string> items;
  if (option.size) {
    items.push_back((option.size_is_per_rank ? "per-rank=" : "") + format_flag_size(*option.size));
  }
  if (option.windows > 1) items.push_back(fmt::format("windows={}", option.windows));
  if (option.store != StoreChoice::automatic) {
    items.emplace_back(option.store == StoreChoice::disk ? "store=disk" : "store=memory");
  }
  if (option.check && items.empty()) items.emplace_back("store=auto");
  if (option.private_shm) items.emplace_back(option.huge ? "huge" : "private");
  if (option.sync_every) items.push_back(fmt::format("sync={}", *option.sync_every));
  if (option.offload) items.emplace_back("offload");
  if (option.verbose) items.emplace_back("verbose");
  if (option.off) items.emplace_back("off");
  return join(items, ",");
}

std::optional<Bytes> declared_bytes(const JobOption& option, std::uint32_t ranks) {
  if (!option.size) return std::nullopt;
  return times(*option.size, option.size_is_per_rank ? ranks : 1);
}

}  // namespace shmcheck
