// What the JSON of `compare` and of `scops` have in common.
#pragma once

#include "analyzer/render/json.h"
#include "polyhedral/cross_check/findings.h"

namespace tbda::report {

/// The members that open a region's object.
Json region_json(const format::Function& function, format::Index region, std::size_t id);

Json reference_json(const graph::Program& program, format::Index function, format::Index reference);
Json reference_json(const graph::Program& program, format::Index function, format::Index reference,
                    const graph::Position& shown);

/// `null` for `none`.
Json loop_id_json(const graph::Program& program, format::Index function, format::Index loop);

Json assumptions_json(const std::vector<polyhedral::CheckedAssumption>& assumptions);

}  // namespace tbda::report
