// The model of one loop while its callees are being put in. It holds `Value`s of one algebra, where
// the notes hold indices of expressions.
#pragma once

#include <map>
#include <stdexcept>

#include "analyzer/link/program.h"
#include "runtime/format/algebra.h"

namespace tbda::link {

using format::Value;

/// A reference of one of the program's functions.
struct Source {
  Index function = 0;
  Index reference = 0;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Source&) const = default;
};

/// What is known of the address that an array starts from.
struct Address {
  format::Origin::Kind kind = format::Origin::Kind::unknown;
  Value holder = none;  // of a member the whole; of a load the address
  std::int64_t offset = 0;
  std::uint64_t size = 0;
  bool is_restrict = false;
  bool is_container = false;
  Pointer pointer = {};
  std::string symbol = {};  // of a global
  bool is_start = false;    // of an allocation

  bool is_variable() const {
    using Kind = format::Origin::Kind;
    return kind == Kind::global || kind == Kind::local || kind == Kind::member;
  }
};

/// The loop can have no model. The message is to follow "it".
class Unmodelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What becomes of the calls that the run never made. A test can keep a loop from them.
enum class ColdCalls : std::uint8_t { modelled, avoided };

/// How the loop comes to the code of a frame. The first frame is its own.
struct FrameEntry {
  Index function = 0;
  Index caller = none;  // a frame
  Index call = none;    // in the caller's function
};

struct Draft {
  format::Algebra algebra;
  std::vector<format::Parameter> parameters;
  std::map<Value, Address> addresses;  // by atom

  /// The loop's own function, with only what a proof needs. Its references, loops and arrays keep
  /// their indices, and those of the callees follow them.
  format::Function function;
  Index loop = 0;
  std::vector<std::vector<Source>> sources;  // for each reference, those that it stands for
  std::vector<Value> bases;                  // for each array; none if it has rows
  std::vector<std::set<Value>> rows;         // for each array, the atoms that those start from
  std::set<Index> visited_arrays;  // those with accesses that the plugin has not seen there
  std::vector<FrameEntry> frames;
  std::set<Index> callees;
  bool has_cold_calls = false;

  format::OpenMpLoop& note() { return function.loops[loop].openmp; }
  const format::OpenMpLoop& note() const { return function.loops[loop].openmp; }

  /// Of the global that the array lies in or hangs from. Empty if there is none.
  std::string symbol_of(Index array) const {
    for (auto at = addresses.find(bases[array]); at != addresses.end();
         at = addresses.find(algebra.base_of(at->second.holder))) {
      if (!at->second.symbol.empty() || at->second.holder == none) return at->second.symbol;
    }
    return "";
  }

  Index add_reference(format::Reference reference, std::vector<Source> from) {
    reference.place = {};
    function.references.push_back(std::move(reference));
    sources.push_back(std::move(from));
    return sources.size() - 1;
  }
};

}  // namespace tbda::link
