// Each loop has a model of its own, so only storage with a name in both can be compared: a global,
// a stretch of a COMMON block, and what a `restrict` or a dummy argument leads to. All of the
// function's locals count as one variable. A loop that touches anything else keeps its barriers.
#include "analyzer/patch/nowait.h"

#include <algorithm>
#include <cctype>

namespace tbda::parallelize {
namespace {

using format::Index;
using format::Opcode;
using Kind = format::Origin::Kind;

struct Touch {
  Kind kind;
  std::string name;
  std::int64_t begin = 0;
  std::int64_t end = INT64_MAX;
  bool is_write = false;

  bool conflicts_with(const Touch& other) const {
    return (is_write || other.is_write) && kind == other.kind && name == other.name &&
           begin < other.end && other.begin < end;
  }
};

class Footprint {
 public:
  Footprint(const format::Function& function, Index index) : loop_(function.loops[index].openmp) {
    const format::Links& links = loop_.links;
    is_known_ = loop_.no_model.empty() && links.calls.empty() && links.barriers.empty() &&
                !links.endings.has_any() && add_header(loop_.header.first) &&
                add_header(loop_.header.limit) && add_header(loop_.header.step);
    for (const format::Block& block : loop_.model.blocks) {
      for (const format::Access& access : block.accesses) {
        if (access.reference == format::none || loop_.arrays[access.array].is_local) continue;
        const format::Reference& reference = function.references[access.reference];
        if (reference.storage == format::Storage::scalar) continue;
        const auto base = std::ranges::find(links.bases, access.array, &format::Base::array);
        writes_integers_ |= reference.is_write && reference.type != format::ScalarType::real_32 &&
                            reference.type != format::ScalarType::real_64;
        is_known_ &=
            access.row.empty() && base != links.bases.end() && add(base->atom, reference.is_write);
      }
    }
  }

  bool is_apart_from(const Footprint& other) const {
    if (!is_known_ || !other.is_known_ || (reads_some_integer_ && other.writes_integers_) ||
        (writes_integers_ && other.reads_some_integer_))
      return false;
    return std::ranges::none_of(touches_, [&](const Touch& own) {
      return std::ranges::any_of(other.touches_,
                                 [&](const Touch& touch) { return own.conflicts_with(touch); });
    });
  }

 private:
  const format::Origin* origin_of(Index atom) const {
    const auto found = std::ranges::find(loop_.links.origins, atom, &format::Origin::atom);
    return found != loop_.links.origins.end() ? &*found : nullptr;
  }

  std::optional<Touch> variable_at(Index address) const {
    const format::Origin* origin = origin_of(address);
    if (origin == nullptr) return std::nullopt;
    if (origin->kind == Kind::global) return Touch{Kind::global, origin->symbol};
    if (origin->kind == Kind::local) return Touch{Kind::local, ""};
    if (origin->kind == Kind::argument && origin->is_restrict &&
        origin->number >= format::first_argument)
      return Touch{Kind::argument, std::to_string(origin->number)};
    if (origin->kind != Kind::member) return std::nullopt;
    std::optional<Touch> part = variable_at(origin->operands.front());
    if (part && part->kind == Kind::global && part->end == INT64_MAX && origin->size != 0) {
      part->begin = origin->number;
      part->end = origin->number + static_cast<std::int64_t>(origin->size);
    }
    return part;
  }

  bool add(Index address, bool is_write) {
    const std::optional<Touch> touch = variable_at(address);
    if (touch) touches_.emplace_back(*touch).is_write = is_write;
    return touch.has_value();
  }

  /// The model takes the header's values as given, and has no access for what they are read from.
  bool add_header(Index expression) {
    const format::Expression& node = loop_.model.expressions[expression];
    if (node.op == Opcode::data) return false;
    if (node.op != Opcode::parameter)
      return std::ranges::all_of(node.operands, [&](Index part) { return add_header(part); });
    const format::Origin* origin = origin_of(expression);
    if (origin != nullptr && origin->kind == Kind::load) return add(origin->operands[0], false);
    // A name may be that of a register, or of an integer anywhere.
    reads_some_integer_ |= origin == nullptr || origin->kind != Kind::argument;
    const std::string& source = loop_.model.parameters[node.value].source;
    return !source.empty() && std::ranges::all_of(source, [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_';
    });
  }

  const format::OpenMpLoop& loop_;
  std::vector<Touch> touches_;
  bool is_known_ = false;
  bool reads_some_integer_ = false;
  bool writes_integers_ = false;
};

}  // namespace

bool touch_different_variables(const format::Function& function, Index one, Index other) {
  return Footprint(function, one).is_apart_from(Footprint(function, other));
}

}  // namespace tbda::parallelize
