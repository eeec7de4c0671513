#include "runtime/engine/sampling/focus.h"

namespace tbda::engine {

void Focus::enter_selectively(Context& loop, Level level) {
  if (!loop.is_chosen) {
    const Context* outer = loop.parent->innermost_loop;
    loop.is_chosen =
        (outer != nullptr && outer->is_chosen.value_or(false)) ||
        (selection_.names.empty() ? outer != nullptr
                                  : selection_.names_loop(*loop.notes, loop.counts.loop));
  }
  if (chosen_level_ == 0 && *loop.is_chosen) {
    chosen_level_ = level;
    set_window((loop.counts.invocations - 1) % selection_.period == 0);
  }
  if (!is_in_window_ || !*loop.is_chosen) ++loop.counts.unobserved;
}

}  // namespace tbda::engine
