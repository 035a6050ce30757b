// Sizes: arithmetic that cannot wrap, and their spellings.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/result.hpp"

namespace shmcheck {

using Bytes = std::uint64_t;

constexpr Bytes KiB = 1024;
constexpr Bytes MiB = 1024 * KiB;
constexpr Bytes GiB = 1024 * MiB;
constexpr Bytes TiB = 1024 * GiB;
constexpr Bytes largest_size = 1024 * TiB;

/// Products saturate here, low enough that a few of them can be added safely.
constexpr Bytes unlimited = Bytes{1} << 60;

constexpr Bytes times(Bytes a, Bytes b) { return b != 0 && a > unlimited / b ? unlimited : a * b; }
constexpr Bytes minus(Bytes a, Bytes b) { return a - std::min(a, b); }
constexpr Bytes divide_up(Bytes a, Bytes b) { return (a + b - 1) / b; }
constexpr Bytes round_up(Bytes a, Bytes step) { return divide_up(a, step) * step; }

/// Slurm writes 0 for a size that is not set.
constexpr std::optional<Bytes> unless_zero(Bytes size) {
  return size > 0 ? std::optional(size) : std::nullopt;
}

/// Reads a size as `--mem` does (a bare number is MiB, units are binary), and with B, GiB or 1.5G.
Result<Bytes> parse_size(std::string_view text);

/// "200 MiB", "1.5 GiB". Up to 100 GiB, whole MiB stay MiB, as Slurm shows them.
std::string format_size(Bytes size);

/// Rounded up, as `--mem` and `--shmcheck` take it: "200M".
std::string format_flag_size(Bytes size);

}  // namespace shmcheck
