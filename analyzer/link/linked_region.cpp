#include "analyzer/link/linked_region.h"

#include <algorithm>

#include "analyzer/link/aliasing.h"
#include "analyzer/link/splice.h"
#include "runtime/format/exporter.h"

namespace tbda::link {
namespace {

/// A patch must allow for other sizes of an array's rows. The run had those of this build.
void fix_row_sizes(format::Region& model) {
  std::vector<format::Parameter> kept;
  for (format::Expression& expression : model.expressions) {
    if (expression.op != format::Opcode::parameter) continue;
    const format::Parameter& parameter = model.parameters[expression.value];
    if (parameter.declared_value != 0) {
      expression = {.value = parameter.declared_value};
    } else {
      expression.value = std::ssize(kept);
      kept.push_back(parameter);
    }
  }
  model.parameters = std::move(kept);
}

class RegionLinker {
 public:
  RegionLinker(const Program& program, Index function, Index loop)
      : program_(program),
        own_(program.functions()[function]),
        draft_(splice(program, function, loop, ColdCalls::modelled)) {
    region_.loop = loop;
    region_.bodies.push_back({function});
  }

  LinkedRegion link() && {
    require_whole_model();
    add_callees(0, own_.loops[region_.loop].openmp.links);
    drop_header_reads();
    note_originals();
    join_statics();
    for (Index array = 0; array < draft_.bases.size(); ++array)
      region_.lives.push_back(life_of(array));
    settle_overlaps();
    export_model();
    return std::move(region_);
  }

 private:
  using Kind = format::Origin::Kind;
  using Life = LinkedRegion::Life;

  format::Region& model() { return draft_.note().model; }

  Address address_of(Index array) const {
    const auto found = draft_.addresses.find(draft_.bases[array]);
    return found != draft_.addresses.end() ? found->second : Address{};
  }

  void require_whole_model() const {
    const format::Links& links = draft_.note().links;
    if (!links.barriers.empty()) throw Unmodelled(links.barriers.front().reason);
    // The model has no handlers, and the loop could go on after one.
    if (own_.openmp.catches && (links.endings.may_throw || !links.endings.callees.empty()))
      throw Unmodelled("may throw an exception, which its function may catch");
  }

  void add_callees(Index caller, const format::Links& links) {
    for (const format::ModelledCall& call : links.calls) {
      const Index callee = program_.callee(call.symbol);
      const format::Summary& summary = program_.functions()[callee].openmp.summary;
      if (summary.model.blocks.empty()) continue;
      region_.bodies.push_back({callee, caller, call.call});
      add_callees(region_.bodies.size() - 1, summary.links);
    }
  }

  /// A thread repeats them in the loop. The serial program makes them ahead of it.
  void drop_header_reads() {
    std::erase_if(model().blocks[0].accesses, [&](const format::Access& access) {
      return access.reference < own_.references.size() &&
             !is_within_loop(own_, own_.references[access.reference].place.loop, region_.loop);
    });
  }

  void note_originals() {
    region_.originals.resize(draft_.sources.size());
    for (Index index = 0; index < own_.references.size(); ++index)
      region_.originals[index] = {0, index};
    for (const format::Block& block : model().blocks) {
      for (const format::Access& access : block.accesses) {
        if (access.reference == none || draft_.sources[access.reference].empty()) continue;
        region_.originals[access.reference] = {access.frame,
                                               draft_.sources[access.reference][0].reference};
      }
    }
  }

  /// With -fopenmp each call would have its own large Fortran local. In the run they shared it.
  void join_statics() {
    std::map<std::string, Index> arrays;
    for (format::Block& block : model().blocks) {
      for (format::Access& access : block.accesses) {
        const Address address = address_of(access.array);
        if (address.kind == Kind::global && !address.symbol.empty())
          access.array = arrays.try_emplace(address.symbol, access.array).first->second;
      }
    }
  }

  Life life_of(Index array) const {
    const Address address = address_of(array);
    const auto whole = std::ranges::find(draft_.bases, address.holder);
    if (address.kind == Kind::member && whole != draft_.bases.end())
      return life_of(whole - draft_.bases.begin());
    if (!draft_.note().arrays[array].is_local) return Life::outer;
    return address.kind == Kind::allocation ? Life::heap : Life::stack;
  }

  void settle_overlaps() {
    // As in any region, types keep nothing apart.
    for (format::Reference& reference : draft_.function.references)
      reference.type = format::ScalarType::any;
    find_overlaps(draft_);
    std::vector<format::Array>& arrays = model().arrays;
    // Only a pointer that the loop loads can lead to what the loop has allocated.
    const auto reaches = [&](Index from, Index to) {
      return region_.lives[to] == Life::outer ||
             (region_.lives[to] == Life::heap && arrays[from].row_levels > 0);
    };
    for (Index index = 0; index < arrays.size(); ++index) {
      std::vector<Index>& overlaps = arrays[index].overlaps;
      std::erase_if(overlaps,
                    [&](Index other) { return !reaches(index, other) || !reaches(other, index); });
      if (arrays[index].row_levels > 0)
        overlaps.insert(std::ranges::lower_bound(overlaps, index), index);
    }
  }

  void export_model() {
    const std::size_t own_arrays = own_.loops[region_.loop].openmp.arrays.size();
    for (Index index = 0; format::Array & array : model().arrays) {
      array.base = none;
      // No `restrict` around the loop could speak for a pointer that only a callee has.
      if (index++ >= own_arrays) array.is_pointer = false;
      if (array.indexing == format::Indexing::from_origin)
        array.indexing = format::Indexing::by_subscripts;
    }
    const auto describe = [&](Value value) {
      return draft_.parameters[draft_.algebra[value].value];
    };
    format::Exporter(draft_.algebra, describe, model()).export_blocks();
    fix_row_sizes(model());
    draft_.function.model.regions.push_back(std::move(model()));
    draft_.function.files = own_.files;
    region_.function = std::move(draft_.function);
  }

  const Program& program_;
  const format::Function& own_;
  Draft draft_;
  LinkedRegion region_;
};

}  // namespace

bool can_link(const format::Loop& loop) {
  const format::OpenMpLoop& note = loop.openmp;
  return note.no_directive.empty() && note.no_model.empty() && !note.links.calls.empty();
}

LinkedRegion link_region(const Program& program, Index function, Index loop) {
  return RegionLinker(program, function, loop).link();
}

bool is_within_loop(const format::Function& function, Index inner, Index outer) {
  while (inner != none && inner != outer) inner = function.loops[inner].parent;
  return inner == outer;
}

}  // namespace tbda::link
