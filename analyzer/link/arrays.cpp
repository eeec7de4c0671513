#include "analyzer/link/arrays.h"

namespace tbda::link {

using format::Opcode;

void Arrays::reset(const format::OpenMpLoop& own) {
  arrays_.clear();
  draft_.visited_arrays.clear();
  row_arrays_.clear();
  draft_.bases.assign(own.arrays.size(), none);
  draft_.rows.assign(own.arrays.size(), {});
  draft_.note().arrays = own.arrays;
  model().arrays = own.model.arrays;
}

void Arrays::place(const format::Base& base) {
  if (base.row.empty()) {
    draft_.bases[base.array] = base.atom;
  } else {
    draft_.rows[base.array].insert(base.atom);
  }
  arrays_.emplace(base.atom, base);
}

Index Arrays::add_array(Index row_levels) {
  model().arrays.push_back({"", none, true, false, row_levels, {}});
  draft_.note().arrays.emplace_back();
  draft_.bases.push_back(none);
  draft_.rows.emplace_back();
  return model().arrays.size() - 1;
}

void Arrays::add_row(Value atom, Value holder, int depth) {
  format::Access cell = locate(holder, "", depth);
  cell.row.push_back(cell.offset);
  if (!arrays_.contains(atom)) {
    if (!row_arrays_.contains(cell.array)) row_arrays_[cell.array] = add_array(cell.row.size());
    place({atom, row_arrays_[cell.array], cell.row});
  }
  row_arrays_.emplace(cell.array, arrays_.at(atom).array);
}

const format::Base& Arrays::array_at(Value base, const std::string& name) {
  if (!arrays_.contains(base)) {
    const std::vector<Value> row(algebra()[base].op == Opcode::data ? 1 : 0, base);
    place({base, add_array(row.size()), row});
  }
  const format::Base& found = arrays_.at(base);
  std::string& known = model().arrays[found.array].name;
  if (known.empty()) known = name;
  return found;
}

format::Access Arrays::locate(Value address, const std::string& name, int depth) {
  Value base = algebra().base_of(address);
  if (base == none) address = base = algebra().as_pointer(algebra().data(depth));
  const format::Base& found = array_at(base, name);
  return {.array = found.array, .row = found.row, .offset = algebra().subtract(address, base)};
}

bool Arrays::is_local(Value base) {
  return arrays_.contains(base) && draft_.note().arrays[arrays_.at(base).array].is_local;
}

void Arrays::forbid_copies(Value address, const Frame& frame, Way way) {
  const Value base = algebra().base_of(address);
  if (base == none || (way == Way::by_name && !arrays_.contains(base))) return;
  const Index array = array_at(base, "").array;
  draft_.note().arrays[array].is_reached_by_address |= way == Way::by_address;
  draft_.note().forbid_copies(array, [&](const std::string& name) {
    return "the callee " + frame.notes.name +
           (way == Way::by_name ? " names " : " keeps the address of ") + name +
           ", which a clause would not change";
  });
}

void Arrays::forbid_handle(Value address, const Frame& frame) {
  const auto found = arrays_.find(algebra().base_of(address));
  if (found != arrays_.end() &&
      draft_.note().arrays[found->second.array].handle.kind != format::Handle::Kind::absent)
    forbid_copies(address, frame, Way::by_name);
}

void Arrays::check_extent(const format::Access& access) {
  const Index index = draft_.note().arrays[access.array].variable;
  if (index == none) return;
  format::LoopVariable& variable = draft_.note().variables[index];
  const std::int64_t offset = algebra().constant_of(access.offset).value_or(-1);
  const std::int64_t size = algebra().constant_of(access.size).value_or(INT64_MAX);
  const bool may_be_part = variable.is_scalar || (variable.is_referent && variable.is_structure);
  if (may_be_part && (offset < 0 || size > std::int64_t(variable.bytes) - offset))
    variable.no_copy = variable.no_reduction =
        "it may touch more of " + variable.name + " than a copy would hold";
}

void Arrays::note_visit(const format::Access& access) {
  draft_.visited_arrays.insert(access.array);
  format::LoopArray& array = draft_.note().arrays[access.array];
  const format::ScalarType type = draft_.function.references[access.reference].type;
  if (type == array.element_type && type > format::ScalarType::other) return;
  array.pointer.clear();
  if (array.variable == none) return;
  format::LoopVariable& variable = draft_.note().variables[array.variable];
  if (variable.no_reduction.empty())
    variable.no_reduction =
        "a callee updates " + variable.name + " as another type than a reduction would";
}

}  // namespace tbda::link
