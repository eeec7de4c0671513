// How the parameters of a nest can be had ahead of it, although it may load them itself.
#pragma once

#include "gcc-plugin/transform/schedule/statements.h"

namespace tbda::plugin::schedule {

class Fetches {
 public:
  struct Entry {
    format::nest::Fetch fetch;  // which holds `Value`s
    FetchRecipe recipe;
  };

  explicit Fetches(Parts& parts);

  /// Throws `Declined` if there is no way.
  const Entry& of(Value parameter);

  /// Whether a store may hit what the model has trusted a load of.
  bool are_in_doubt() const { return first_doubt_ != none; }

 private:
  void add_definition(Value parameter, Entry& entry);
  bool rests_on_nest(Value value) const;
  void add_operand(tree name, Entry& entry);
  std::int64_t expected_value(Value parameter) const;

  Parts& parts_;
  std::map<Value, Entry> entries_;
  Index first_doubt_ = none;  // the position of the first block with such a store
};

}  // namespace tbda::plugin::schedule
