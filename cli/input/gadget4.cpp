#include "cli/input/gadget4.hpp"

#include "cli/input/text_file.hpp"
#include "model/text.hpp"

namespace shmcheck {

Result<Gadget4> parse_gadget4(std::string_view text, std::string_view file_name) {
  constexpr std::uint32_t most_mib = largest_size / MiB / 2;
  Gadget4 gadget;
  int found_on = 0;
  int number = 0;
  for (const auto line : lines(text)) {
    ++number;
    const auto parts = split(line.substr(0, line.find_first_of("%#;")), " \t=\"'");
    if (parts.empty() || !contains(lower(parts[0]), "maxmemsize")) continue;
    if (const auto odd = odd_character(
            parts.size() > 1 ? std::string_view(parts[0].begin(), parts[1].end()) : parts[0]))
      return refuse("{} line {}: {}", file_name, number, *odd);
    if (!same_word(parts[0], "MaxMemSize")) continue;
    if (found_on > 0) {
      return refuse("{} line {}: MaxMemSize is also on line {}; keep one", file_name, number,
                    found_on);
    }
    found_on = number;
    const auto size = key_value(parts.size() > 1 ? parts[1] : "", '.');
    const auto mib = parse_count(size.key, 1, most_mib);
    // Gadget-4 reads the digits alone, so "5 G" and "1.5" would silently mean 5 and 1 MiB.
    const bool in_mib =
        parts.size() == 2 || (parts.size() == 3 && parse_size("1" + std::string(parts[2])) == MiB);
    if (!mib || !in_mib ||
        size.value.value_or("").find_first_not_of('0') != std::string_view::npos) {
      return refuse(
          "{} line {}: {} is unclear; write whole MiB, like MaxMemSize 5000, and start a comment "
          "with %",
          file_name, number, quoted_text(trim(line)));
    }
    gadget.max_mem_size = *mib * MiB;
  }
  if (found_on == 0)
    return refuse("{} has no MaxMemSize line; name Gadget-4's parameter file", file_name);
  return gadget;
}

Result<Gadget4::Build> parse_gadget4_build(std::string_view text) {
  const auto name = lower(trim(text));
  if (name.empty()) return Gadget4::Build::unknown;
  if (name == "memfd" || name == "default") return Gadget4::Build::memfd;
  if (name == "old" || name == "oldstyle" || name == "old-style") return Gadget4::Build::old_style;
  return refuse("--build: {} is unknown; write old or memfd", quoted_text(text));
}

}  // namespace shmcheck
