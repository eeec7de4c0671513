// What a callee loads on entry is looked up in the cells of its call, then in those of the calls
// around it. If none has it, it is a parameter of the whole loop, unless the loop may change it.
// Each such step trusts that nothing overwrites the value on the way. A trusted read records that,
// and the proof checks it like any other.
#include "analyzer/link/resolver.h"

#include <algorithm>
#include <climits>
#include <utility>

namespace tbda::link {

using format::Opcode;
using OriginKind = format::Origin::Kind;

Value Resolver::value_of(Frame& frame, Index index) {
  if (const auto found = frame.values.find(index); found != frame.values.end())
    return found->second;
  format::Expression expression = frame.model.expressions[index];
  for (Index& operand : expression.operands) operand = value_of(frame, operand);
  const bool counts_loops = expression.op == Opcode::iteration || expression.op == Opcode::data ||
                            expression.op == Opcode::first_failure;
  if (counts_loops) expression.value += frame.depth;
  if (counts_loops &&
      expression.value >= format::max_region_depth + (expression.op == Opcode::data ? 1 : 0))
    throw Unmodelled("is nested too deeply");
  if (expression.op != Opcode::parameter && expression.op != Opcode::data)
    return frame.values[index] = algebra().remake(expression, expression.operands);

  const Origin* known = origin_of(frame, index);
  Origin origin = known != nullptr ? *known : Origin{index};
  if (origin.is_container && has_foreign_elements(frame, value_of(frame, origin.operands[0])))
    origin.is_container = false;
  std::optional<Value> value = frame.caller == nullptr && expression.op == Opcode::parameter
                                   ? own_parameter(frame, origin, expression.value)
                                   : resolve(frame, origin);
  // An old C program may pass a number for a pointer.
  if (value && !origin.is_pointer && algebra().has_pointer(*value)) value.reset();
  const bool is_loaded =
      !value && (origin.kind == OriginKind::element || origin.kind == OriginKind::load);
  if (!value) {
    value = expression.op == Opcode::data ? algebra().data(expression.value, expression.operands)
                                          : algebra().data(frame.depth);
    if (origin.is_pointer) algebra().as_pointer(*value);
  }
  frame.values[index] = *value;
  if (frame.caller == nullptr && origin.kind != OriginKind::result &&
      origin.kind != OriginKind::allocation)
    add_own_array(frame, index, *value);
  if (is_loaded && origin.is_container) {
    draft_.addresses[*value] = address_from(frame, origin);
    arrays_.add_row(*value, draft_.addresses[*value].holder, frame.depth);
  } else if (is_loaded && origin.kind == OriginKind::element) {
    add_lookup(frame, origin, *value);
  }
  return *value;
}

bool Resolver::find_changing_loads() {
  const std::size_t before = changing_.size();
  for (const auto& [address, bytes] : std::exchange(invariant_addresses_, {})) {
    const format::Access load = arrays_.locate(address, "", 0);
    const Index variable = draft_.note().arrays[load.array].variable;
    const auto overwrites = [&, bytes = bytes](const format::Access& access) {
      if (access.array != load.array || access.reference == none ||
          !draft_.function.references[access.reference].is_write)
        return false;
      const auto ahead = algebra().constant_of(algebra().subtract(load.offset, access.offset));
      return ahead ? *ahead > -bytes &&
                         *ahead < algebra().constant_of(access.size).value_or(INT64_MAX)
                   : variable != none && !draft_.note().variables[variable].is_structure;
    };
    for (const format::Block& block : model().blocks) {
      if (std::ranges::any_of(block.accesses, overwrites)) changing_.insert(address);
    }
  }
  return changing_.size() > before;
}

const format::Origin* Resolver::origin_of(const Frame& frame, Index atom) {
  const auto found = std::ranges::find(frame.links.origins, atom, &Origin::atom);
  return found != frame.links.origins.end() ? &*found : nullptr;
}

void Resolver::add_own_array(Frame& root, Index atom, Value value) {
  const auto base = std::ranges::find(root.links.bases, atom, &format::Base::atom);
  if (base == root.links.bases.end()) return;
  format::Base added{value, base->array, base->row};
  for (Index& level : added.row) level = value_of(root, level);
  arrays_.place(added);
}

Address Resolver::address_from(Frame& frame, const Origin& origin) {
  return {origin.kind,
          origin.operands.empty() ? none : value_of(frame, origin.operands[0]),
          origin.number,
          origin.size,
          origin.is_restrict,
          origin.is_container,
          {frame.function, origin.node},
          origin.symbol,
          origin.is_start};
}

Resolver::Load Resolver::load_of(const Frame& frame, const Origin& origin, Value address) const {
  const format::Parameter& type =
      frame.model.parameters[frame.model.expressions[origin.atom].value];
  return {address, type.bits, type.is_unsigned, type.is_base};
}

/// A callee that comes by the same value must get the same atom.
Value Resolver::own_parameter(Frame& root, const Origin& origin, Index number) {
  const Value value = algebra().make(Opcode::parameter, number);
  const Address address = address_from(root, origin);
  if (draft_.parameters[number].is_base) draft_.addresses[algebra().as_pointer(value)] = address;
  if (origin.kind == OriginKind::global) globals_.emplace(origin.symbol, value);
  if (origin.kind == OriginKind::member)
    members_.emplace(std::tuple(address.holder, origin.number, origin.size), value);
  if (origin.kind == OriginKind::load) loads_.emplace(load_of(root, origin, address.holder), value);
  if (origin.kind == OriginKind::distance)
    distances_.emplace(std::pair(address.holder, value_of(root, origin.operands[1])), value);
  return value;
}

Value Resolver::new_parameter(Frame& frame, const Origin& origin) {
  const format::Expression& atom = frame.model.expressions[origin.atom];
  const Value value = algebra().make(Opcode::parameter, std::ssize(draft_.parameters));
  draft_.parameters.push_back(atom.op == Opcode::parameter ? frame.model.parameters[atom.value]
                                                           : format::Parameter{"", true});
  if (origin.is_pointer)
    draft_.addresses[algebra().as_pointer(value)] = address_from(frame, origin);
  return value;
}

template <class Key>
Value Resolver::shared_parameter(std::map<Key, Value>& known, const Key& key, Frame& frame,
                                 const Origin& origin) {
  if (!known.contains(key)) known.emplace(key, new_parameter(frame, origin));
  if (origin.is_pointer) arrays_.forbid_copies(known.at(key), frame, Arrays::Way::by_name);
  return known.at(key);
}

/// Nothing for data.
std::optional<Value> Resolver::resolve(Frame& frame, const Origin& origin) {
  const auto operand = [&](int at) { return value_of(frame, origin.operands[at]); };
  switch (origin.kind) {
    case OriginKind::argument:
      return argument(frame, origin);
    case OriginKind::global:
      draft_.note().names_globals = true;
      if (origin.number >= 0 && frame.depth == 1) return moved_local(frame, origin);
      return shared_parameter(globals_, origin.symbol, frame, origin);
    case OriginKind::member:
      if (!draft_.addresses.contains(operand(0))) return std::nullopt;
      return shared_parameter(members_, {operand(0), origin.number, origin.size}, frame, origin);
    case OriginKind::local:
    case OriginKind::allocation:
      return local(frame, origin);
    case OriginKind::load:
      return entry_value(frame, origin);
    case OriginKind::distance:
      return distance(frame, origin, operand(0), operand(1));
    case OriginKind::result:
      if (!frame.results.contains(origin.number)) return std::nullopt;
      return frame.results.at(origin.number);
    default:
      return std::nullopt;
  }
}

const format::Actual* Resolver::actual_of(const Frame& frame, std::int64_t number) {
  const bool is_given = frame.call != nullptr && number >= 0 &&
                        number < std::ssize(frame.call->arguments) &&
                        frame.call->arguments[number].value != none;
  return is_given ? &frame.call->arguments[number] : nullptr;
}

/// Whether one of the calls that lead to the frame says so of the descriptor at this address.
bool Resolver::has_foreign_elements(const Frame& frame, Value descriptor) {
  for (const Frame* at = &frame; at->caller != nullptr; at = at->caller) {
    for (const format::Actual& actual : at->call->arguments) {
      if (actual.has_foreign_elements && value_of(*at->caller, actual.value) == descriptor)
        return true;
    }
  }
  return false;
}

std::optional<Value> Resolver::argument(Frame& frame, const Origin& origin) {
  const format::Actual* actual = actual_of(frame, origin.number);
  // What a comparison is given, the model has the library read already.
  if (frame.call != nullptr && frame.call->is_repeated && origin.is_pointer)
    return local(frame, origin);
  if (actual == nullptr || actual->is_copy) return std::nullopt;
  const Value value = value_of(*frame.caller, actual->value);
  const Value base = algebra().base_of(value);
  // From an element on, a Fortran callee may run across the rows of an array.
  if (origin.is_pointer && origin.size == 0 && base != none)
    model().arrays[arrays_.array_at(base, "").array].indexing = format::Indexing::linear;
  return value;
}

Value Resolver::local(Frame& frame, const Origin& origin) {
  const Value value = new_parameter(frame, origin);
  draft_.note().arrays[arrays_.array_at(value, "").array].is_local = true;
  if (const format::Actual* actual = actual_of(frame, origin.number)) frame.copies[value] = actual;
  return value;
}

/// With -fopenmp each call has its own, so a proof must show that none reads what another left.
Value Resolver::moved_local(Frame& frame, const Origin& origin) {
  const format::MovedLocal& local = frame.notes.openmp.moved_locals[origin.number];
  const Value value = new_parameter(frame, origin);
  const Index array = arrays_.array_at(value, local.name).array;
  draft_.note().arrays[array].variable = draft_.note().variables.size();
  draft_.note().variables.push_back({.name = local.name,
                                     .no_reduction = local.name + " belongs to a callee",
                                     .bytes = local.bytes,
                                     .moved_local = {{frame.function, origin.number}}});
  return value;
}

void Resolver::add_lookup(Frame& frame, const Origin& origin, Value atom) {
  const Value address = value_of(frame, origin.operands[0]);
  const int bytes =
      origin.is_pointer ? sizeof(void*) : std::min<std::uint64_t>(origin.size, INT_MAX);
  if (bytes < 2 || bytes > 8 || algebra().has_data(address) || algebra().depth_of(atom) != 1)
    return;
  const format::Access load = arrays_.locate(address, "", frame.depth);
  const bool is_own = frame.caller == nullptr;
  draft_.note().links.lookups.push_back(
      {atom, load.array, load.offset, bytes, origin.number != 0 && !origin.is_pointer,
       is_own ? origin.table : "", is_own && origin.is_read_first,
       origin.is_pointer ? arrays_.array_at(atom, "").array : none});
}

std::optional<Value> Resolver::distance(Frame& frame, const Origin& origin, Value to, Value from) {
  const auto is_fixed = [&](Value pointer) {
    return draft_.addresses.contains(pointer) && !algebra().has_data(pointer) &&
           !arrays_.is_local(pointer);
  };
  const Value rest = algebra().subtract(to, from);
  if (!algebra().has_pointer(rest)) return rest;
  if (!is_fixed(to) || !is_fixed(from)) return std::nullopt;
  return shared_parameter(distances_, {to, from}, frame, origin);
}

std::optional<Value> Resolver::entry_value(Frame& frame, const Origin& origin) {
  if (frame.model.expressions[origin.atom].op != Opcode::parameter) return std::nullopt;
  Value address = value_of(frame, origin.operands[0]);
  const Load load = load_of(frame, origin, address);
  const int bits = std::get<1>(load);
  std::vector<Trust> trusts;
  const auto trusting = [&](Value value) {
    for (const Trust& trust : algebra()[value].op != Opcode::data ? trusts : std::vector<Trust>())
      add_trusted_read(trust, (bits + 7) / 8, frame.block);
    return algebra()[value].op != Opcode::data ? std::optional(value) : std::nullopt;
  };
  Frame* at = &frame;
  for (; at->caller != nullptr; at = at->caller) {
    const Value base = algebra().base_of(address);
    if (const auto copy = at->copies.find(base); copy != at->copies.end()) {
      const Value given = value_of(*at->caller, copy->second->value);
      if (!copy->second->is_copy)
        return address == base && bits == 64 ? trusting(given) : std::nullopt;
      address = algebra().add(algebra().subtract(address, base), given);
    }
    for (const format::KnownCell& cell : at->call->cells) {
      if (cell.bits != bits || cell.is_unsigned != std::get<2>(load) ||
          value_of(*at->caller, cell.address) != address)
        continue;
      if (cell.root != none) trusts.push_back({address, at->caller, at->caller->root(cell.root)});
      const Value known = value_of(*at->caller, cell.value);
      arrays_.forbid_handle(known, frame);
      return trusting(known);
    }
    trusts.push_back({address, at->caller});
  }
  const Value base = algebra().base_of(address);
  if (base == none || algebra().depth_of(address) > 0 || algebra().has_data(address) ||
      arrays_.is_local(base) || changing_.contains(address))
    return std::nullopt;
  invariant_addresses_.emplace(address, (bits + 7) / 8);
  const Value value = shared_parameter(loads_, load_of(frame, origin, address), frame, origin);
  if (origin.is_pointer) draft_.addresses[value].holder = address;
  return trusting(value);
}

void Resolver::add_trusted_read(const Trust& trust, int bytes, Index block) {
  format::Access access = arrays_.locate(trust.address, "", algebra().depth_of(trust.address));
  access.reference =
      draft_.add_reference({.place = {}, .size = std::uint64_t(bytes), .variable = ""}, {});
  access.size = algebra().constant(bytes);
  access.is_trusted = true;
  access.root = trust.root;
  access.frame = trust.within->number;
  model().blocks[block].accesses.push_back(access);
}

}  // namespace tbda::link
