// A region's model follows each value as far back as it can. This one stops at the variables of the
// source, since whatever a proof has to assume must become a test in the patch:
//
//   m = n + 1;                          region:  a + 8 * (i * (n + 1) + j)
//   for (i ...) for (j ...) a[i*m + j]  here:    a + 8 * (i * m + j)
#include "gcc-plugin/analysis/openmp/loop_model.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/openmp/fortran_arrays.h"
#include "gcc-plugin/analysis/openmp/loop_arrays.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

using format::LayoutRole;

/// From its definition and those before it, which no valid program lets overflow.
bool is_not_negative(tree value, std::set<tree>& assumed) {
  if (TREE_CODE(value) == INTEGER_CST) return tree_int_cst_sgn(value) >= 0;
  constexpr std::size_t max_names = 32;
  if (TREE_CODE(value) != SSA_NAME || !INTEGRAL_TYPE_P(TREE_TYPE(value)) ||
      !TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(value)) || assumed.size() > max_names) {
    return false;
  }
  if (!assumed.insert(value).second) return true;
  gimple* definition = SSA_NAME_DEF_STMT(value);
  const tree_code code =
      is_gimple_assign(definition) ? gimple_assign_rhs_code(definition) : ERROR_MARK;
  if (!is_a<gphi*>(definition) && code != PLUS_EXPR && code != MULT_EXPR && code != SSA_NAME &&
      code != INTEGER_CST) {
    return false;
  }
  for (unsigned i = 0; i < gimple_num_args(definition); ++i) {
    if (!is_not_negative(gimple_arg(definition, i), assumed)) return false;
  }
  return true;
}

class ModelBuilder final : public SourceTerms {
 public:
  ModelBuilder(const Candidate& loop, const Extent& extent, const Header& header,
               const Sharing& sharing, const text::LoopReading& reading, const Speller& speller,
               format::OpenMpLoop& note)
      : loop_(loop),
        extent_(extent),
        header_(header),
        sharing_(sharing),
        reading_(reading),
        speller_(speller),
        note_(note),
        modeller_(extent, loop.function().operations, *this, note.model),
        linker_(loop.function(), modeller_, note.links) {}

  void build() {
    if (note_.no_model.empty()) {
      add_blocks();
    } else {
      note_.model.blocks.push_back(
          {.loop = loop_.index(), .branches = {}, .accesses = {}, .inputs = {}});
    }
    add_header();
    if (note_.no_model.empty()) linker_.export_links();
    for (Index index = 0; const Value parameter : exporter_.parameters()) {
      describe_parameter(parameter, note_.model.parameters[index++]);
    }
    for (const auto& [atom, index] : exporter_.expressions()) {
      const auto origin = std::ranges::find(note_.links.origins, index, &format::Origin::atom);
      if (origin != note_.links.origins.end() && origin->kind == format::Origin::Kind::element)
        describe_element(values_.provenance(atom), *origin);
    }
  }

  bool is_parameter(tree name) const override {
    if (layout_role_of(name) != LayoutRole::other)
      return !is_followed(name) && !gimple_assign_load_p(SSA_NAME_DEF_STMT(name)) &&
             !is_constant(name);
    return is_users_variable(SSA_NAME_VAR(name)) && name != header_.first &&
           (!is_constant(name) || may_differ_with_openmp()) &&
           !header_.holds(SSA_NAME_DEF_STMT(name));
  }

  bool is_variable(tree place) const override { return is_member_variable(place); }

  tree stand_in(tree name) const override {
    if (tree bound = loop_.contains(SSA_NAME_DEF_STMT(name)) ? NULL_TREE : stored_bound(name))
      return bound;
    return is_followed(name) ? uncorrected_stride(name) : NULL_TREE;
  }

  /// An allocatable array is contiguous, and counts from its lower bound.
  tree implied_by_shape(tree place) const override {
    tree array = get_base_address(place);
    if (!is_in_descriptor(place) || !is_reallocated(array)) return NULL_TREE;
    const std::optional<BoundInDescriptor> bound = bound_in_descriptor(place);
    if (bound)
      return bound->dimension == 0 && bound->member == "stride" ? integer_one_node : NULL_TREE;
    return layout_role_of(place) == LayoutRole::origin ? only_lower_bound(array) : NULL_TREE;
  }

  tree memory_at_entry() const override { return loop_.memory_at_entry(); }

  std::string row_size(tree base, tree row) const override {
    const std::optional<Spelled> whole = lang_GNU_Fortran() ? std::nullopt : speller_.target(base);
    if (!whole) return "";
    std::string text = whole->text;
    for (tree type = whole->type; TREE_CODE(type) == ARRAY_TYPE; type = TREE_TYPE(type)) {
      if (int_size_in_bytes(type) == int_size_in_bytes(row)) return "(long)sizeof(" + text + ")";
      text.insert(0, "*");
    }
    return "";
  }

 private:
  /// A callee may seem to have changed what a stride was computed from. Then a test asks for
  /// `size`.
  bool is_followed(tree name) const {
    return follows_strides_ && (spell_stride(name).empty() || has_current_operands(name));
  }

  bool has_current_operands(tree value) const {
    if (TREE_CODE(value) != SSA_NAME || speller_.value(value)) return true;
    gimple* definition = SSA_NAME_DEF_STMT(value);
    return is_gimple_assign(definition) && !gimple_assign_load_p(definition) &&
           std::ranges::all_of(operand_names(definition, SSA_OP_USE),
                               [&](tree operand) { return has_current_operands(operand); });
  }

  std::string spell_stride(tree name) const {
    const auto dummy = dummy_with_stride(name);
    const std::string array = dummy ? speller_.name(dummy->first) : "";
    if (array.empty() || !speller_.has_intrinsics({"size"})) return "";
    std::string text;
    for (int k = 1; k <= dummy->second; ++k)
      text += (k == 1 ? "size(" : " * size(") + array + ", " + std::to_string(k) + ", 8)";
    return dummy->second == 1 ? text : "(" + text + ")";
  }

  bool is_reallocated(tree array) const {
    return std::ranges::count(loop_.reallocations(), array, &Reallocation::array) > 0;
  }

  /// For a dummy of assumed shape the intrinsics give other bounds than its descriptor has, but
  /// only their difference counts.
  std::string spell_bound(tree source) const {
    gimple* load = TREE_CODE(source) == SSA_NAME && gimple_assign_load_p(SSA_NAME_DEF_STMT(source))
                       ? SSA_NAME_DEF_STMT(source)
                       : nullptr;
    const bool is_ahead = load != nullptr && !loop_.contains(load) && speller_.is_unchanged(load);
    if (load != nullptr && (is_ahead || loop_.contains(load))) source = gimple_assign_rhs1(load);
    const std::optional<BoundInDescriptor> bound = bound_in_descriptor(source);
    if (!bound || bound->member == "stride" || !speller_.has_intrinsics({"lbound", "ubound"}))
      return "";
    std::string array = is_reallocated(bound->array) ? speller_.name(bound->array) : "";
    if (const auto whole = is_ahead ? speller_.value(bound->array) : std::nullopt)
      array = whole->text;
    return array.empty() ? ""
                         : std::string(bound->member) + "(" + array + ", " +
                               std::to_string(bound->dimension + 1) + ", 8)";
  }

  /// For an array without elements those two intrinsics do not give what its descriptor holds.
  /// `size` would fail the checks of -fcheck=pointer, as Fortran evaluates both sides of `.and.`.
  void avoid(const Reallocation& reallocation) {
    const std::string name = speller_.name(reallocation.array);
    const std::string test =
        name.empty() || !speller_.has_intrinsics({"allocated", "all", "lbound", "ubound"})
            ? ""
            : "allocated(" + name + ") .and. all(ubound(" + name + ") >= lbound(" + name + "))";
    linker_.avoid(reallocation, test);
  }

  static bool is_constant(tree name) { return TREE_CODE(copied_value(name)) == INTEGER_CST; }

  void add_blocks() {
    const Operations& operations = loop_.function().operations;
    format::Region& model = note_.model;
    for (gimple* call : calls_of_header(loop_, header_)) linker_.add_to_each_iteration(call);
    model.blocks = linker_.describe_blocks();
    for (const Reallocation& reallocation : loop_.reallocations()) avoid(reallocation);
    const std::size_t own = model.blocks.front().accesses.size();
    // A thread may evaluate the header while others are in the middle of their iterations.
    std::vector<format::Access>& first = model.blocks.front().accesses;
    for (Index index = 0; const Reference& reference : operations.references) {
      if (!reference.is_scalar() && !reference.is_write && !loop_.contains(reference.statement) &&
          header_.holds(reference.statement)) {
        first.insert(first.begin(), accesses_.of(reference, index));
      }
      ++index;
    }
    for (format::ModelledCall& call : note_.links.calls) {
      if (call.block == 0) call.position += first.size() - own;
    }
    note_arrays(loop_, header_, sharing_, reading_, speller_, sightings_, linker_, modeller_,
                note_);
  }

  void add_header() {
    format::LoopHeader& note = note_.header;
    Value first = values_.of(header_.first, SSA_NAME_DEF_STMT(loop_.memory_at_entry()));
    Value limit = values_.of(header_.limit, header_.test);
    if (note.is_pointer) {
      first = algebra_.constant(0);
      limit = values_.of(build2(POINTER_DIFF_EXPR, ptrdiff_type_node, header_.limit, header_.first),
                         header_.test);
    }
    const std::optional<std::int64_t> constant = header_.counter->constant_step();
    const Value step =
        constant
            ? algebra_.constant(*constant)
            : algebra_.unwrapped(values_.of(header_.counter->step, header_.test), note.type.bits);
    // Only a Fortran loop's step tells its direction, and a variable may hold that constant.
    if (note.is_precounted) note.rises = algebra_.constant_of(step).value_or(1) > 0;
    note.first = exporter_.export_value(first);
    note.limit = exporter_.export_value(limit);
    note.step = exporter_.export_value(step);
  }

  void describe_parameter(Value parameter, format::Parameter& note) {
    tree source = parameters_.source(parameter);
    if (source == NULL_TREE) return;
    note.layout = repoints_arrays() ? LayoutRole::other : layout_role_of(source);
    std::set<tree> assumed;
    note.is_not_negative = is_not_negative(source, assumed);
    note.source = spell_stride(source) + spell_bound(source);
    const std::optional<Spelled> spelled =
        note.is_base ? speller_.address(source) : speller_.value(source);
    if (spelled && lang_GNU_Fortran() && TREE_CODE(spelled->type) == BOOLEAN_TYPE) {
      if (!spelled->may_trap && speller_.has_intrinsics({"merge"}))
        note.source = "merge(1, 0, " + spelled->text + ")";
      return;
    }
    if (!spelled || (!note.is_base && !is_number(spelled->type, note))) return;
    note.is_not_negative |= !note.is_base && !spelled->container.empty();
    if (spelled->may_trap && !is_evaluated_first(parameter)) {
      const std::optional<Spelled> place = speller_.value(source);
      const std::optional<std::string> test =
          place && is_member(source) ? sightings_.test_for_reading(place->text) : std::nullopt;
      if (test != "") {
        if (lang_GNU_Fortran()) return;  // which may evaluate all operands of `.and.`
        note.readable_if = test.value_or("");
        note.loads = loads_of(parameter);
        if (note.loads.empty() && !test) return;
      }
    }
    note.source = spelled->text;
  }

  void describe_element(const Values::Provenance& element, format::Origin& origin) const {
    origin.is_read_first = std::ranges::any_of(opening_, [&](gimple* load) {
      return gimple_assign_load_p(load) && gimple_assign_rhs1(load) == element.source;
    });
    const Value base = algebra_.base_of(element.operands[0]);
    if (!lang_GNU_Fortran() || base == none || algebra_[base].op != Opcode::parameter ||
        TREE_CODE(TREE_TYPE(element.source)) != INTEGER_TYPE ||
        parameters_.source(base) == NULL_TREE)
      return;
    const std::optional<Spelled> described = speller_.value(parameters_.source(base));
    const std::optional<Spelled> declared = speller_.target(parameters_.source(base));
    const auto holds_it = [&](tree array) {
      return types_compatible_p(strip_array_types(array), TREE_TYPE(element.source));
    };
    // Not a component of an element, nor an element of that.
    tree whole =
        TREE_CODE(element.source) == ARRAY_REF ? TREE_OPERAND(element.source, 0) : element.source;
    if (described && described->rank == 1 && TREE_CODE(whole) == MEM_REF) {
      origin.table = described->container;
    } else if (declared && declared_rank(declared->type) == 1 && holds_it(declared->type)) {
      origin.table = declared->text;
    }
    if (!origin.table.empty() &&
        !(speller_.has_intrinsics({"lbound", "merge", "modulo"}) && sharing_.fits_in_block))
      origin.table.clear();
  }

  /// The statements that each iteration runs before anything can end the program.
  std::vector<gimple*> find_opening() const {
    std::vector<gimple*> opening;
    std::unordered_set<basic_block> visited;
    for (basic_block block = loop_.natural()->header; visited.insert(block).second;) {
      for (gimple* statement : statements_of(block)) {
        if (std::ranges::count(loop_.calls(), statement) > 0) return opening;
        opening.push_back(statement);
      }
      const std::vector<edge> ways = extent_.successors(block);
      const auto goes_on = [&](edge way) { return extent_.contains(way->dest); };
      if (block != gimple_bb(header_.test) && !single_succ_p(block)) break;
      if (std::ranges::count_if(ways, goes_on) != 1) break;
      block = (*std::ranges::find_if(ways, goes_on))->dest;
    }
    return opening;
  }

  bool may_stop_early() const {
    return note_.links.endings.has_any() || !note_.links.calls.empty() ||
           !note_.links.barriers.empty();
  }

  /// Fortran spells what a pointer leads to like the pointer.
  static bool is_member(tree source) {
    if (TREE_CODE(source) == SSA_NAME && gimple_assign_load_p(SSA_NAME_DEF_STMT(source)))
      source = gimple_assign_rhs1(SSA_NAME_DEF_STMT(source));
    return TREE_CODE(source) == COMPONENT_REF;
  }

  static bool is_number(tree type, const format::Parameter& note) {
    return (TREE_CODE(type) == INTEGER_TYPE || TREE_CODE(type) == BOOLEAN_TYPE) &&
           TYPE_PRECISION(type) == note.bits && (TYPE_UNSIGNED(type) != 0) == note.is_unsigned;
  }

  /// A pointer that the loop aims at a part of an array may run across the array's rows.
  bool repoints_arrays() const {
    return std::ranges::any_of(loop_.references(), [&](Index index) {
      const Reference& reference = loop_.reference(index);
      return reference.is_write && is_in_descriptor(reference.operand) &&
             is_users_variable(DECL_P(get_base_address(reference.operand))
                                   ? get_base_address(reference.operand)
                                   : NULL_TREE);
    });
  }

  /// Whether the serial loop evaluates it even if it has no iteration.
  bool is_evaluated_first(Value parameter) const {
    return parameters_.value_at_entry(parameter) != NULL_TREE ||
           std::ranges::any_of(parameters_.names(parameter),
                               [&](tree name) {
                                 return !header_.note.is_precounted &&
                                        dominated_by_p(CDI_DOMINATORS, gimple_bb(header_.test),
                                                       gimple_bb(SSA_NAME_DEF_STMT(name)));
                               }) ||
           parameter_of_test(parameter);
  }

  /// The distance between two pointers has no name.
  bool parameter_of_test(Value parameter) const {
    tree source = parameters_.source(parameter);
    if (TREE_CODE(source) != MINUS_EXPR) return false;
    for (int i = 0; i < 2; ++i) {
      tree end = tree_strip_nop_conversions(TREE_OPERAND(source, i));
      if (TREE_CODE(end) == SSA_NAME && loop_.contains(SSA_NAME_DEF_STMT(end)) &&
          !dominated_by_p(CDI_DOMINATORS, gimple_bb(header_.test),
                          gimple_bb(SSA_NAME_DEF_STMT(end)))) {
        return false;
      }
    }
    return true;
  }

  std::vector<Index> loads_of(Value parameter) const {
    std::vector<Index> loads;
    for (const Index index : loop_.references()) {
      const Reference& reference = loop_.reference(index);
      // A check that ends the program may be what keeps the loop from a later one.
      if (std::ranges::count(parameters_.names(parameter), gimple_get_lhs(reference.statement)) >
              0 &&
          (!may_stop_early() || std::ranges::count(opening_, reference.statement) > 0))
        loads.push_back(index);
    }
    return loads;
  }

  const Candidate& loop_;
  const Extent& extent_;
  const Header& header_;
  const Sharing& sharing_;
  const text::LoopReading& reading_;
  const Speller& speller_;
  format::OpenMpLoop& note_;
  Modeller modeller_;
  Linker linker_;
  Sightings sightings_{loop_, speller_};
  Algebra& algebra_ = modeller_.algebra;
  Parameters& parameters_ = modeller_.parameters;
  Values& values_ = modeller_.values;
  Accesses& accesses_ = modeller_.accesses;
  Exporter& exporter_ = modeller_.exporter;
  std::vector<gimple*> opening_ = find_opening();
  // A callee knows the shape of an array by the numbers that it is given, and not by these names.
  bool follows_strides_ = has_calls(loop_, header_, extent_);
};

}  // namespace

Extent extent_of(const Candidate& loop, const Body& body) {
  const LoopTree& loops = loop.function().loops;
  if (body.no_model.empty()) return {loops, body.members, body.ignored};
  std::vector<Extent::Member> members;
  for (basic_block block : loop.blocks()) {
    if (block == loop.natural()->header ||
        loops.position(block) == Position{loop.index(), Phase::head}) {
      members.push_back({block, loop.index()});
    }
  }
  return {loops, std::move(members)};
}

void note_model(const Candidate& loop, const Extent& extent, const Header& header,
                const Sharing& sharing, const text::LoopReading& reading, const Speller& speller,
                format::OpenMpLoop& note) {
  ModelBuilder(loop, extent, header, sharing, reading, speller, note).build();
}

}  // namespace tbda::plugin::openmp
