// Splits and quotes the fields of CSV (RFC 4180), with libcsv, and reads the numbers in them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace levelproof {

// The fields of one line, without their quotes and the spaces round them.
[[nodiscard]] std::vector<std::string> csv_fields_of(std::string_view line, char separator);
[[nodiscard]] std::string csv_quoted(std::string_view field);
// A field as a finite number. Tables here have no thousands separators, so a comma in one is its decimal point.
[[nodiscard]] std::optional<double> csv_number_in(std::string field);

}  // namespace levelproof
