// The formats of `tbda census`.
#pragma once

#include <iosfwd>
#include <span>

#include "analyzer/census/census.h"

namespace tbda::report {

void write_census_text(std::span<const analysis::Census> rows, std::ostream& out);
void write_census_json(std::span<const analysis::Census> rows, std::ostream& out);
void write_census_csv(std::span<const analysis::Census> rows, std::ostream& out);

}  // namespace tbda::report
