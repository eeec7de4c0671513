// The formats of `tbda diff`.
#pragma once

#include <iosfwd>

#include "analyzer/diff/changes.h"
#include "analyzer/report/remarks.h"

namespace tbda::report {

void write_diff_text(const analysis::Changes& changes, Sources& sources, std::ostream& out);
void write_diff_json(const analysis::Changes& changes, std::ostream& out);

/// An error for each reason why the check fails.
std::vector<Remark> remarks_on(const analysis::Changes& changes);

}  // namespace tbda::report
