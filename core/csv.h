// Splits and quotes the fields of CSV (RFC 4180), with libcsv.
#pragma once

#include <string>
#include <vector>

namespace levelproof {

// The fields of one line, without their quotes and the spaces round them.
[[nodiscard]] std::vector<std::string> csv_fields_of(std::string_view line, char separator);
[[nodiscard]] std::string csv_quoted(std::string_view field);

}  // namespace levelproof
