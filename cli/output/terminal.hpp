// Plain, aligned text, coloured only on a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/bytes.hpp"

namespace shmcheck {

/// Throws Fault where standard output cannot take it.
void print(std::string_view text);
void print_line(std::string_view text = "");

/// To standard error.
void complain(const std::string& sentence);

enum class Tone { good, doubtful, bad };
std::string toned(Tone tone, std::string_view text);

using Row = std::vector<std::string>;

/// `alignment` has an 'l' or an 'r' for each column.
void print_table(const std::vector<Row>& rows, std::string_view alignment);

/// "78,643,266,120 B"
std::string exact_bytes(Bytes size);

/// "[######....]", with ">" at the end where the need is past the capacity.
std::string bar(Bytes need, Bytes capacity);

}  // namespace shmcheck
