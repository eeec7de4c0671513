// The formats of `tbda check`.
#pragma once

#include <iosfwd>

#include "analyzer/check/check.h"
#include "analyzer/render/json.h"
#include "analyzer/report/remarks.h"

namespace tbda::check {

/// It lists the directives that are right only if `lists_all`.
void write_text(const Check& check, bool lists_all, report::Sources& sources, std::ostream& out);
void write_json(const Check& check, std::ostream& out);
std::vector<report::Remark> remarks_on(const Check& check);

}  // namespace tbda::check
