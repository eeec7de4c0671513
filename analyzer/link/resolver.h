// The value that an expression of a callee's model has in the loop's.
#pragma once

#include "analyzer/link/arrays.h"

namespace tbda::link {

class Resolver {
 public:
  /// All three must outlive it.
  Resolver(const Program& program, Draft& draft, Arrays& arrays)
      : program_(program), draft_(draft), arrays_(arrays) {}

  Value value_of(Frame& frame, Index index);

  /// Those that were taken for parameters, although the loop plainly writes there. They will be
  /// data.
  bool find_changing_loads();

 private:
  using Origin = format::Origin;
  using Load = std::tuple<Value, int, bool, bool>;  // an address, and the type that is read there

  /// That nothing within the frame overwrites the address, but for the stores with this root.
  struct Trust {
    Value address;
    const Frame* within;
    Index root = none;
  };

  format::Region& model() { return draft_.note().model; }
  format::Algebra& algebra() { return draft_.algebra; }

  static const Origin* origin_of(const Frame& frame, Index atom);
  void add_own_array(Frame& root, Index atom, Value value);
  Address address_from(Frame& frame, const Origin& origin);
  Load load_of(const Frame& frame, const Origin& origin, Value address) const;
  Value own_parameter(Frame& root, const Origin& origin, Index number);
  Value new_parameter(Frame& frame, const Origin& origin);
  template <class Key>
  Value shared_parameter(std::map<Key, Value>& known, const Key& key, Frame& frame,
                         const Origin& origin);
  std::optional<Value> resolve(Frame& frame, const Origin& origin);
  static const format::Actual* actual_of(const Frame& frame, std::int64_t number);
  bool has_foreign_elements(const Frame& frame, Value descriptor);
  std::optional<Value> argument(Frame& frame, const Origin& origin);
  Value local(Frame& frame, const Origin& origin);
  Value moved_local(Frame& frame, const Origin& origin);
  void add_lookup(Frame& frame, const Origin& origin, Value atom);
  std::optional<Value> distance(Frame& frame, const Origin& origin, Value to, Value from);
  std::optional<Value> entry_value(Frame& frame, const Origin& origin);
  void add_trusted_read(const Trust& trust, int bytes, Index block);

  const Program& program_;
  Draft& draft_;
  Arrays& arrays_;
  std::map<std::string, Value> globals_;
  std::map<std::tuple<Value, std::int64_t, std::uint64_t>, Value> members_;
  std::map<Load, Value> loads_;
  std::map<std::pair<Value, Value>, Value> distances_;
  std::map<Value, int>
      invariant_addresses_;  // of the loads that became parameters, with their bytes
  std::set<Value> changing_;
};

}  // namespace tbda::link
