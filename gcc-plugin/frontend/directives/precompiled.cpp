#include "gcc-plugin/frontend/directives/precompiled.h"

#include "gcc-plugin/frontend/directives/placeholders.h"

namespace tbda::plugin::directives {
namespace {

Index saved_count = 0;

/// A list of numbers, the latest first. It hangs on a name that no program can spell.
tree& saved_numbers() { return TREE_CHAIN(get_identifier("tbda directives")); }

/// Goes through all numbers of a value. `exchange` is given each, and returns what it is to be.
template <class Value, class Exchange>
void exchange_numbers(Value& value, Exchange& exchange) {
  if constexpr (format::Record<Value>) {
    std::apply([&](auto&... members) { (exchange_numbers(members, exchange), ...); },
               value.stored());
  } else if constexpr (std::ranges::range<Value>) {
    value.resize(exchange(value.size()));
    for (auto& element : value) exchange_numbers(element, exchange);
  } else if constexpr (std::is_scalar_v<Value>) {
    value = static_cast<Value>(exchange(static_cast<std::uint64_t>(value)));
  } else if (exchange(value.has_value()) != 0) {
    exchange_numbers(value ? *value : value.emplace(), exchange);
  }
}

template <class Exchange>
void exchange_directive(SourceDirective& directive, Exchange exchange) {
  exchange_numbers(directive.note, exchange);
  exchange_numbers(directive.location, exchange);
  exchange_numbers(directive.is_promise, exchange);
}

}  // namespace

void save_directives() {
  tree& list = saved_numbers();
  for (; saved_count < directive_count(); ++saved_count) {
    exchange_directive(directive_at(saved_count), [&](std::uint64_t number) {
      list = tree_cons(NULL_TREE, build_int_cstu(uint64_type_node, number), list);
      return number;
    });
  }
}

void restore_directives() {
  if (directive_count() != 0) return;
  for (tree rest = nreverse(copy_list(saved_numbers())); rest != NULL_TREE; ++saved_count) {
    exchange_directive(directive_at(add_directive(UNKNOWN_LOCATION)), [&](std::uint64_t) {
      tree number = TREE_VALUE(rest);
      rest = TREE_CHAIN(rest);
      return tree_to_uhwi(number);
    });
  }
}

}  // namespace tbda::plugin::directives
