// Joins profiles: of threads, processes or runs. The result does not depend on their order or
// grouping, and memory follows the size of the result, not the number of parts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::format {

class Merger {
 public:
  /// Throws `Error`, whose message continues a sentence that starts with the part's name.
  void add(const Profile& part);

  /// Lists a function, whether or not it ran. Functions of one `identity` are one function.
  Index add(const Function& function);

  void add_gap(const std::string& reason) { gaps_.insert(reason); }

  std::size_t edge_count() const { return edges_.records.size(); }

  /// In canonical order.
  Profile result() const;

 private:
  /// Records that `Key` tells apart.
  template <class Record, class... Key>
  struct Table {
    std::vector<Record> records;
    std::map<std::tuple<Key...>, Index> indices;

    Index add(const Record& record, Key... key);
  };

  Table<Function, std::uint64_t> functions_;
  Table<Context, Index, Index, Index, Index> contexts_;
  Table<CallSite, Index, Index> call_sites_;
  Table<Site, Index, Index> sites_;
  Table<Edge, Index, Index, Dependence, Index, Index> edges_;
  Table<RegionRun, Index, Index> region_runs_;
  Table<DirectiveRun, Item> directive_runs_;
  Table<Breach, Item, BreachKind, Item, Item> breaches_;
  std::set<Item> divided_loops_;
  std::optional<Pairs> pairs_;
  std::uint64_t work_ = 0;
  std::set<std::string> gaps_;
  bool has_peers_ = false;
};

}  // namespace tbda::format
