#include "model/bytes.hpp"

#include <optional>

#include "model/text.hpp"

namespace shmcheck {
namespace {

std::optional<Bytes> unit_size(const std::string& unit) {
  if (unit.empty()) return MiB;
  if (unit == "b") return 1;
  const auto power = std::string_view("kmgt").find(unit.front());
  const auto rest = unit.substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) {
    return std::nullopt;
  }
  return KiB << (10 * power);
}

}  // namespace

Result<Bytes> parse_size(std::string_view text) {
  constexpr std::size_t most_decimals = 6;  // keeps fraction * unit within 64 bits
  text = trim(text);
  const auto number = text.substr(0, text.find_first_not_of("0123456789."));
  const auto unit = unit_size(lower(trim(text.substr(number.size()))));
  const auto [whole_digits, fraction_digits] = key_value(number, '.');
  const auto decimals = fraction_digits.value_or("");
  if (!unit || whole_digits.size() + decimals.size() == 0 || decimals.size() > most_decimals ||
      decimals.find('.') != std::string_view::npos) {
    return refuse("{} is not a size; write it like 500M, 1.5G or 4096 (MiB)", quoted_text(text));
  }
  Bytes scale = 1;
  for (std::size_t digit = 0; digit < decimals.size(); ++digit) scale *= 10;
  const Bytes whole = whole_digits.empty() ? 0 : to_number(whole_digits).value_or(unlimited);
  const Bytes size =
      times(whole, *unit) + divide_up(to_number(decimals).value_or(0) * *unit, scale);
  if (size > largest_size) {
    return refuse("{} is above the largest size, 1024T; a bare number is MiB, so add B for bytes",
                  quoted_text(text));
  }
  return size;
}

std::string format_size(Bytes size) {
  if (size < KiB) return fmt::format("{} B", size);
  if (size < MiB) return fmt::format("{} KiB", divide_up(size, KiB));
  const bool in_mib = size < 10 * GiB || (size % MiB == 0 && size < 100 * GiB);
  const Bytes unit = in_mib ? MiB : GiB;
  const Bytes tenths = (size / KiB * 10 + unit / KiB / 2) / (unit / KiB);
  const auto decimal = tenths % 10 == 0 ? "" : fmt::format(".{}", tenths % 10);
  return fmt::format("{}{} {}", tenths / 10, decimal, in_mib ? "MiB" : "GiB");
}

std::string format_flag_size(Bytes size) { return fmt::format("{}M", divide_up(size, MiB)); }

}  // namespace shmcheck
