// The models of a program's regions, written out.
#pragma once

#include <vector>

#include "analyzer/core/view.h"
#include "polyhedral/schedule/description.h"

namespace tbda::analysis {

using Scops = std::vector<polyhedral::Description>;

/// The regions of the view's loops, in the order of the source, with the dependences of its kind.
Scops describe_scops(const graph::Run& run, const graph::View& view, bool reschedules);

}  // namespace tbda::analysis
