// The order that any reordering of a loop's body has to keep, whatever the input.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <utility>

#include "runtime/format/notes.h"

namespace tbda::polyhedral {

/// Two references, of which the first may touch a byte before the second does. One is a write.
using Precedence = std::pair<format::Index, format::Index>;

/// Those within one invocation of the loop, among the pairs that are asked for. They rest on no
/// assumption. Nothing if the loop has no model, or a budget runs out.
std::optional<std::set<Precedence>> find_precedences(
    const format::Function& function, format::Index loop,
    const std::function<bool(format::Index, format::Index)>& is_asked);

}  // namespace tbda::polyhedral
