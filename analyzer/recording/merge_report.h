// How many edges each run added to a merge.
#pragma once

#include <iosfwd>

#include "analyzer/recording/merging.h"

namespace tbda::report {

void write_merge_text(const recording::Merged& merged, std::ostream& out);
void write_merge_json(const recording::Merged& merged, std::ostream& out);

}  // namespace tbda::report
