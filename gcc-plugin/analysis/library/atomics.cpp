// The `__atomic` and `__sync` builtins. Their names end in the size of the object, except for the
// generic forms, which take that as their first argument and pass values through pointers.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

/// It writes the object if it succeeds, and what it expected if it fails.
void compares_and_exchanges(CallModel& c, tree object, tree expected, Size size) {
  c.reads(object, size).reads(expected, size);
  const Size succeeded = c.result();
  c.writes(object, succeeded * size).writes(expected, (1 - succeeded) * size);
}

void describe_sized(std::string_view name, Size size, CallModel& c) {
  const auto has = [&](std::string_view part) { return contains(name, part); };
  if (has("load")) {
    c.reads(c[0], size);
  } else if (has("store") || has("release") || has("clear")) {
    c.writes(c[0], size);
  } else if (has("compare_exchange")) {
    compares_and_exchanges(c, c[0], c[1], size);
  } else if (has("bool_compare")) {
    c.reads(c[0], size).writes(c[0], Size(c.result()) * size);
  } else {
    c.updates(c[0], size);
  }
}

void describe_generic(std::string_view name, CallModel& c) {
  if (name == "__atomic_load") {
    c.reads(c[1], c[0]).writes(c[2], c[0]);
  } else if (name == "__atomic_store") {
    c.reads(c[2], c[0]).writes(c[1], c[0]);
  } else if (name == "__atomic_exchange") {
    c.reads(c[2], c[0]).updates(c[1], c[0]).writes(c[3], c[0]);
  } else if (name == "__atomic_compare_exchange") {
    compares_and_exchanges(c.reads(c[3], c[0]), c[1], c[2], c[0]);
  } else if (name == "__atomic_test_and_set" || name == "__atomic_clear") {
    describe_sized(name, 1, c);
  } else if (!name.ends_with("_fence") && !name.ends_with("_lock_free") &&
             name != "__sync_synchronize" && name != "__atomic_feraiseexcept") {
    c.is_opaque();
  }
}

}  // namespace

bool describe_atomic(CallModel& call) {
  const std::string_view name = call.name();
  if (!name.starts_with("__atomic_") && !name.starts_with("__sync_")) return false;
  if (const int size = std::atoi(name.data() + name.rfind('_') + 1); size != 0) {
    describe_sized(name, size, call);
  } else {
    describe_generic(name, call);
  }
  return true;
}

}  // namespace tbda::plugin
