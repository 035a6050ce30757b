#include "model/footprint.hpp"

namespace shmcheck {
namespace {

constexpr Bytes resident_transport_per_rank = MiB;  // the segments are sparse

/// The lock state (104 B, and 20 B a rank) and a post bit for each pair of ranks.
Bytes bookkeeping(Bytes ranks) {
  constexpr Bytes cache_line = 64;
  return round_up(104 + 20 * ranks, cache_line) +
         round_up(8 * ranks * divide_up(ranks, 64), cache_line);
}

WindowFile window_file(const Windows& windows, Library library, Bytes page) {
  constexpr Bytes segment_header = 8;
  const Bytes ranks = windows.ranks;
  const Bytes asked = divide_up(windows.total, windows.count);
  const Bytes old_overhead = page + bookkeeping(ranks) + segment_header;
  if (library == Library::any) {
    return {round_up(asked, page) + ranks * page, round_up(old_overhead, page)};
  }
  if (ranks == 1) return {};  // a lone rank's window is plain heap memory
  return {windows.noncontiguous ? times(round_up(divide_up(asked, ranks), page), ranks) : asked,
          traits_of(library).pads_bookkeeping ? round_up(bookkeeping(ranks), page) : old_overhead};
}

}  // namespace

Bytes Footprint::window_space() const { return with_margin(windows); }

Footprint footprint(const Windows& windows, Library library, Bytes page_size) {
  Footprint result{.file = window_file(windows, library, page_size),
                   .transport = windows.ranks * traits_of(library).transport_per_rank,
                   .resident_transport = windows.ranks * resident_transport_per_rank};
  result.windows = times(result.file.size(), windows.count);
  if (library == Library::any) {
    // However the total is spread, each window wastes at most what an empty one takes, plus a page.
    const Bytes waste = window_file({0, 1, windows.ranks}, library, page_size).size() + page_size;
    result.windows = std::min(windows.total + times(waste, windows.count), unlimited);
  }
  return result;
}

Bytes least_transport_space(const Footprint& footprint, std::uint32_t ranks) {
  return ranks == 1 ? 0 : footprint.transport / ranks + footprint.resident_transport;
}

}  // namespace shmcheck
