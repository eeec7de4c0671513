// The plan and each loop's advice, as the page's scripts take them.
#pragma once

#include "analyzer/page/page.h"
#include "analyzer/render/json.h"

namespace tbda::report {

/// Its `sentences`, and the `rows` of the one ranking: the steps, or else the hottest loops.
Json page_plan_json(const Page& page);

/// Adds a loop's `evidence`, `advice`, `directive` and `step`.
void add_page_advice(const Page& page, graph::LoopId id, Json& loop);

}  // namespace tbda::report
