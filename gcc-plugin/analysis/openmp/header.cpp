// The test that leaves the loop is traced back to a comparison of an induction variable with a
// limit. gfortran counts a loop whose step is not 1 or -1 in a temporary, and then the limit is in
// the test that skips the loop:
//
//   do i = a, b, 2      count = (b - a) / 2; if (b < a) goto done; loop { ...; i += 2; count-- }
#include "gcc-plugin/analysis/openmp/header.h"

#include "gcc-plugin/analysis/branch.h"
#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/frontend/concurrent.h"
#include "gcc-plugin/frontend/macros.h"

namespace tbda::plugin::openmp {
namespace {

using format::Relation;

constexpr const char* not_canonical = "it is not in OpenMP's canonical form";

format::IntegerType integer_type(tree type) {
  if (POINTER_TYPE_P(type)) return {};
  // Narrower types are stepped as `int`, and then cut.
  const bool is_promoted = !lang_GNU_Fortran() && TYPE_PRECISION(type) < INT_TYPE_SIZE;
  return {static_cast<std::uint8_t>(TYPE_PRECISION(type)), TYPE_UNSIGNED(type) != 0,
          is_promoted || !TYPE_OVERFLOW_UNDEFINED(type)};
}

bool is_counter_type(tree type) {
  return TREE_CODE(type) == POINTER_TYPE ||
         (TREE_CODE(type) == INTEGER_TYPE && TYPE_PRECISION(type) <= 64);
}

/// Comparing such pointers converts one of them to a base class, which OpenMP does not allow.
bool point_to_different_classes(tree a, tree b) {
  const auto class_of = [](tree pointer) {
    tree type = TREE_TYPE(pointer);
    const bool is_class = POINTER_TYPE_P(type) && TREE_CODE(TREE_TYPE(type)) == RECORD_TYPE;
    return is_class ? TYPE_MAIN_VARIANT(TREE_TYPE(type)) : NULL_TREE;
  };
  return class_of(a) != NULL_TREE && class_of(b) != NULL_TREE && class_of(a) != class_of(b);
}

class HeaderFinder {
 public:
  HeaderFinder(const Candidate& loop, FirstPart first_part)
      : loop_(loop), first_part_(first_part) {}

  Header find() && {
    edge stay = staying_edge();
    if (stay == nullptr) return {not_canonical};
    header_.test = last_statement(stay->src);
    const bool is_at_top = loop_.function().loops.position(stay->src).phase == Phase::head;
    if (const ConcurrentNest* nest = concurrent_nest_at(loop_.source().location)) {
      if (std::string objection = read_concurrent(*nest); !objection.empty()) return {objection};
    } else if (!(is_at_top ? read_test(comparison_on(stay)) : read_count())) {
      return {not_canonical};
    } else if (std::string objection = check_counter(); !objection.empty()) {
      return {objection};
    }
    if (is_step_set_within()) return {"its body sets the variable that its counter steps by"};
    collect_statements();
    if (has_overloaded_operator())
      return {"its header calls an operator that OpenMP does not know"};
    if (lang_GNU_Fortran() && std::ranges::any_of(header_.statements, reads_temporary_array))
      return {"each thread would make the temporary array that its bounds need"};
    for (gimple* statement : header_.statements) {
      if (gimple_clobber_p(statement) || only_computes(statement) || is_a<gcond*>(statement) ||
          gimple_vdef(statement) == NULL_TREE || statement == initial_store_ ||
          sets_temporary(statement)) {
        continue;
      }
      if (!loop_.contains(statement)) return {"each thread would repeat what its header does"};
      header_.note.doubt = "its header's call gives the same result each time";
    }
    return std::move(header_);
  }

 private:
  /// Of the loop's own test.
  edge staying_edge() const {
    edge found = nullptr;
    for (basic_block block : loop_.blocks()) {
      const Position position = loop_.function().loops.position(block);
      if (position.loop != loop_.index() || position.phase == Phase::body ||
          safe_dyn_cast<gcond*>(last_statement(block)) == nullptr ||
          !loop_exits_from_bb_p(loop_.natural(), block)) {
        continue;
      }
      const bool first_stays = !loop_exit_edge_p(loop_.natural(), EDGE_SUCC(block, 0));
      if (std::exchange(found, EDGE_SUCC(block, first_stays ? 0 : 1)) != nullptr) return nullptr;
    }
    return found;
  }

  /// The induction variable that the value is at the start of an iteration, perhaps widened.
  const Induction* induction_in(tree value) const {
    for (;;) {
      value = origin_of({value}).operand;
      if (TREE_CODE(value) != SSA_NAME || !gimple_assign_cast_p(SSA_NAME_DEF_STMT(value))) break;
      tree from = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
      if (TYPE_PRECISION(TREE_TYPE(from)) > TYPE_PRECISION(TREE_TYPE(value))) return nullptr;
      value = from;
    }
    for (const Induction& induction : loop_.function().inductions.all()) {
      if (induction.loop == loop_.index() && is_same_memory(induction.variable, value)) {
        return &induction;
      }
    }
    return nullptr;
  }

  bool take_counter(const Induction* counter) {
    if (counter == nullptr || counter->step == NULL_TREE ||
        !is_counter_type(TREE_TYPE(counter->variable)))
      return false;
    header_.counter = counter;
    header_.note.type = header_.note.compared_as = integer_type(TREE_TYPE(counter->variable));
    header_.note.is_pointer = POINTER_TYPE_P(TREE_TYPE(counter->variable));
    if (TREE_CODE(counter->variable) == SSA_NAME) {
      header_.first = PHI_ARG_DEF_FROM_EDGE(SSA_NAME_DEF_STMT(counter->variable), loop_.entry());
      if (!counter->name.empty()) header_.variable = SSA_NAME_VAR(counter->variable);
      return true;
    }
    header_.variable = counter->variable;
    initial_store_ = SSA_NAME_DEF_STMT(loop_.memory_at_entry());
    while (gimple_clobber_p(initial_store_)) {
      initial_store_ = SSA_NAME_DEF_STMT(gimple_vuse(initial_store_));
    }
    if (!gimple_assign_single_p(initial_store_) ||
        !is_same_memory(gimple_assign_lhs(initial_store_), counter->variable)) {
      return false;
    }
    header_.first = gimple_assign_rhs1(initial_store_);
    return true;
  }

  bool read_test(Comparison test) {
    if (induction_in(test.left) == nullptr) {
      test = {swap_tree_comparison(test.code), test.right, test.left};
    }
    if (!is_counter_type(TREE_TYPE(test.left)) || !take_counter(induction_in(test.left)) ||
        point_to_different_classes(header_.counter->variable, test.right))
      return false;
    format::LoopHeader& note = header_.note;
    header_.limit = test.right;
    note.compared_as = integer_type(TREE_TYPE(test.left));
    const std::optional<std::int64_t> step = header_.counter->constant_step();
    if (test.code == NE_EXPR) {
      tree type = TREE_TYPE(header_.counter->variable);
      const std::int64_t unit = note.is_pointer ? int_size_in_bytes(TREE_TYPE(type)) : 1;
      note.relation = Relation::unequal;
      note.rises = step > 0;
      // `void` has no size, and GCC crashes on such a directive.
      return unit > 0 && (step == unit || step == -unit);
    }
    note.rises = test.code == LT_EXPR || test.code == LE_EXPR;
    note.relation =
        test.code == LE_EXPR || test.code == GE_EXPR ? Relation::inclusive : Relation::exclusive;
    return test.code != EQ_EXPR && (!step || (note.rises ? *step > 0 : *step < 0));
  }

  bool read_count() {
    const Induction* counter = nullptr;
    for (gimple* statement : statements_of(gimple_bb(header_.test))) {
      if (const Induction* stepped = induction_set_by(statement)) counter = stepped;
    }
    for (basic_block block = gimple_bb(header_.test); counter == nullptr && single_pred_p(block);) {
      block = single_pred(block);
      for (gimple* statement : statements_of(block)) {
        if (const Induction* stepped = induction_set_by(statement)) counter = stepped;
      }
    }
    if (!lang_GNU_Fortran() || !take_counter(counter)) return false;
    format::LoopHeader& note = header_.note;
    note.is_precounted = true;
    note.relation = Relation::inclusive;
    const std::optional<std::int64_t> step = header_.counter->constant_step();
    header_.limit = precounted_limit(step.value_or(0));
    if (header_.limit == NULL_TREE) {
      header_.limit = header_.first;
      note.doubt = "its number of iterations fits into the type of its counter";
    }
    return true;
  }

  const Induction* induction_of(std::string_view temporary) const {
    for (const Induction& induction : loop_.function().inductions.all()) {
      if (induction.loop == loop_.index() && numbered_name(induction.variable) == temporary)
        return &induction;
    }
    return nullptr;
  }

  /// Its header is that of the ordinary loop which a patch writes.
  std::string read_concurrent(const ConcurrentNest& nest) {
    const Induction* count = induction_of(nest.count);
    if (count == nullptr) return "it is an inner loop of a `do concurrent`, or computes its mask";
    const Induction* index = induction_of(nest.indices.front());
    const std::int64_t step = index != nullptr ? index->constant_step().value_or(0) : 0;
    if (step == 0 || TREE_CODE(count->variable) != SSA_NAME || !take_counter(index))
      return "its `do concurrent` has a step that is no constant";
    tree iterations = PHI_ARG_DEF_FROM_EDGE(SSA_NAME_DEF_STMT(count->variable), loop_.entry());
    tree type = long_integer_type_node;
    tree steps = build2(PLUS_EXPR, type, fold_convert(type, iterations), build_int_cst(type, -1));
    header_.limit = build2(PLUS_EXPR, type, fold_convert(type, header_.first),
                           build2(MULT_EXPR, type, steps, build_int_cst(type, step)));
    extra_roots_ = {iterations};
    header_.note.relation = Relation::inclusive;
    header_.note.rises = step > 0;
    header_.note.is_precounted = std::abs(step) > 1;
    header_.nest = &nest;
    return "";
  }

  const Induction* induction_set_by(gimple* statement) const {
    tree result = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : void_node;
    for (const Induction& induction : loop_.function().inductions.all()) {
      if (induction.loop != loop_.index() || induction.name.empty()) continue;
      tree variable = induction.variable;
      const bool are_registers = TREE_CODE(result) == SSA_NAME && TREE_CODE(variable) == SSA_NAME;
      if (are_registers ? SSA_NAME_VAR(result) == SSA_NAME_VAR(variable)
                        : is_same_memory(result, variable)) {
        return &induction;
      }
    }
    return nullptr;
  }

  /// The last edge on the way to this one that a test decides on, or that ends where ways meet.
  static edge decided(edge way) {
    while (single_succ_p(way->src) && single_pred_p(way->src)) way = single_pred_edge(way->src);
    return way;
  }

  bool is_own_test(edge way) const {
    return loop_.function().loops.position(way->src).loop == loop_.index() &&
           safe_dyn_cast<gcond*>(last_statement(way->src)) != nullptr;
  }

  /// The edge on which the test that skips the loop lets it run, or null. With a variable step
  /// there is one for each sign, and this is the one for a positive step.
  edge way_past_skip(bool has_variable_step) const {
    edge way = decided(loop_.entry());
    if (!has_variable_step) return is_own_test(way) ? way : nullptr;
    for (edge arm : way->src->preds) {
      edge runs = decided(arm);
      if (!is_own_test(runs) || !single_pred_p(runs->src)) continue;
      edge sign = decided(single_pred_edge(runs->src));
      if (is_own_test(sign) && comparison_on(sign).code == GE_EXPR &&
          integer_zerop(comparison_on(sign).right))
        return runs;
    }
    return nullptr;
  }

  /// Null if it cannot be told. `step` is 0 for a variable.
  tree precounted_limit(std::int64_t step) {
    const auto wide = [](tree value) { return fold_convert(long_integer_type_node, value); };
    const auto plus = [&](tree a, tree b) {
      return build2(PLUS_EXPR, long_integer_type_node, wide(a), b);
    };
    const auto number = [](std::int64_t value) {
      return build_int_cst(long_integer_type_node, value);
    };
    if (edge way = way_past_skip(step == 0)) {
      // The loop runs if `limit - first` has the sign of the step, however GCC has folded that.
      Comparison runs = comparison_on(way);
      if (runs.code == LT_EXPR || runs.code == LE_EXPR) {
        runs = {swap_tree_comparison(runs.code), runs.right, runs.left};
      }
      if (runs.code != GT_EXPR && runs.code != GE_EXPR) return NULL_TREE;
      extra_roots_ = {runs.left, runs.right};
      tree span =
          plus(build2(MINUS_EXPR, long_integer_type_node, wide(runs.left), wide(runs.right)),
               number(runs.code == GT_EXPR ? -1 : 0));
      return build2(step >= 0 ? PLUS_EXPR : MINUS_EXPR, long_integer_type_node, wide(header_.first),
                    span);
    }
    // With constant bounds there is no such test, and the count is a constant.
    for (gphi* phi : phis_of(loop_.natural()->header)) {
      tree count = copied_value(PHI_ARG_DEF_FROM_EDGE(phi, loop_.entry()));
      if (step != 0 && stem_of(gimple_phi_result(phi)) == "countm1" && tree_fits_shwi_p(count)) {
        return plus(header_.first, number(tree_to_shwi(count) * step + step - (step > 0 ? 1 : -1)));
      }
    }
    return NULL_TREE;
  }

  std::string check_counter() const {
    if (header_.variable == NULL_TREE) {
      if (lang_GNU_Fortran()) return "it is not a counted `do` loop";
      const bool is_range = lang_GNU_CXX() && has_random_access_range(loop_.scope());
      return is_range ? "" : "its iterator has no random access that OpenMP knows of";
    }
    tree whole = DECL_P(header_.variable) ? whole_of(header_.variable) : header_.variable;
    if (TREE_CODE(whole) == MEM_REF) return "its counter is passed by reference";
    if (whole != header_.variable && !has_random_access(TREE_TYPE(whole))) {
      return "its iterator has no random access that OpenMP knows of";
    }
    return TREE_CODE(whole) == COMPONENT_REF && !lang_GNU_Fortran() ? not_canonical : "";
  }

  /// OpenMP reads the step ahead of the loop.
  bool is_step_set_within() const {
    bool is_set = false;
    const auto operands = [](tree name) {
      return operand_names(SSA_NAME_DEF_STMT(name), SSA_OP_USE);
    };
    const auto visit = [&](tree name) {
      gimple* definition = SSA_NAME_DEF_STMT(name);
      if (!loop_.contains(definition)) return false;
      is_set |= is_users_variable(SSA_NAME_VAR(name)) && SSA_NAME_VAR(name) != header_.variable;
      return !is_a<gphi*>(definition);
    };
    for (gimple* statement : loop_.statements()) {
      if (induction_set_by(statement) != header_.counter) continue;
      for (tree name : operand_names(statement, SSA_OP_USE)) flood(name, operands, visit);
    }
    return is_set;
  }

  /// One that compares or steps, other than those of libstdc++'s plain iterators.
  bool has_overloaded_operator() const {
    const auto is_overloaded = [](gimple* statement) {
      static const std::set<std::string_view> names{
          "operator<",   "operator<=", "operator>",  "operator>=", "operator!=", "operator==",
          "operator<=>", "operator+=", "operator-=", "operator++", "operator--"};
      tree callee = inlined_from(statement);
      if (callee == NULL_TREE || !names.contains(name_of(callee))) return false;
      tree context = DECL_CONTEXT(callee);
      return name_of(TYPE_P(context) ? TYPE_CONTEXT(context) : context) != "__gnu_cxx";
    };
    return std::ranges::any_of(loop_.statements(), [&](gimple* statement) {
      return is_overloaded(statement) && (induction_set_by(statement) == header_.counter ||
                                          std::ranges::count(header_.statements, statement) > 0);
    });
  }

  static bool reads_temporary_array(gimple* statement) {
    tree place = gimple_assign_load_p(statement) ? gimple_assign_rhs1(statement) : void_node;
    return TREE_CODE(place) == ARRAY_REF && root_variable(place).empty() &&
           !is_constant_object(get_base_address(place));
  }

  /// Such as the argument of an accessor, or the range of a `for`.
  static bool sets_temporary(gimple* statement) {
    tree base =
        is_gimple_assign(statement) ? get_base_address(gimple_assign_lhs(statement)) : void_node;
    return VAR_P(base) && !is_global_var(base) && !is_users_variable(base);
  }

  void add(gimple* statement) {
    if (std::ranges::count(header_.statements, statement) == 0)
      header_.statements.push_back(statement);
  }

  /// Fortran evaluates the whole header into temporaries.
  void add_temporaries_behind(tree value) {
    if (TREE_CODE(value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(value)) return;
    gimple* definition = SSA_NAME_DEF_STMT(value);
    const std::string_view stem = stem_of(value);
    const bool is_from_entry = stem == "ubound" || stem == "lbound" || stem == "size";
    if (is_from_entry || (value != header_.first && is_users_variable(SSA_NAME_VAR(value))) ||
        std::ranges::count(header_.statements, definition) > 0) {
      return;
    }
    add_with_operands(definition);
    if (auto* phi = dyn_cast<gphi*>(definition)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
        add_temporaries_behind(gimple_phi_arg_def(phi, i));
      add_tests_behind(gimple_bb(phi));
    } else if (gimple_assign_load_p(definition)) {
      add_stores_to(get_base_address(gimple_assign_rhs1(definition)));
    }
  }

  void add_with_operands(gimple* statement) {
    if (header_.holds(statement)) return;
    add(statement);
    if (is_a<gphi*>(statement)) return;
    for (tree operand : operand_names(statement, SSA_OP_USE)) add_temporaries_behind(operand);
  }

  /// Those that decide by which edge control comes to the block.
  void add_tests_behind(basic_block merge) {
    basic_block fork = get_immediate_dominator(CDI_DOMINATORS, merge);
    std::unordered_set<basic_block> visited{merge};
    for (std::vector<basic_block> pending{merge}; !pending.empty();) {
      basic_block block = pending.back();
      pending.pop_back();
      for (edge jump : block->preds) {
        if (!single_succ_p(jump->src)) add_with_operands(last_statement(jump->src));
        if (jump->src != fork && visited.insert(jump->src).second) pending.push_back(jump->src);
      }
    }
  }

  /// As gfortran makes for a section.
  void add_stores_to(tree temporary) {
    if (!lang_GNU_Fortran() || !VAR_P(temporary) || !DECL_ARTIFICIAL(temporary) ||
        is_global_var(temporary) || is_implied(temporary))
      return;
    for (gimple* statement : all_statements()) {
      if (!loop_.contains(statement) && gimple_store_p(statement) && !gimple_clobber_p(statement) &&
          get_base_address(gimple_get_lhs(statement)) == temporary)
        add_with_operands(statement);
    }
  }

  /// In C the statements of the header's first part are those just ahead that follow the keyword.
  void add_first_part() {
    const expanded_location keyword = expand_location(loop_.source().location);
    std::unordered_set<basic_block> visited;
    for (std::vector<basic_block> pending{loop_.entry()->src}; !pending.empty();) {
      basic_block block = pending.back();
      pending.pop_back();
      if (block->index == ENTRY_BLOCK || !visited.insert(block).second) continue;
      bool is_all_header = true;
      for (gimple* statement : statements_of(block)) {
        const expanded_location at = written_at(statement);
        if (at.line == 0) continue;
        const bool follows = std::tie(at.line, at.column) >= std::tie(keyword.line, keyword.column);
        if (follows) add(statement);
        is_all_header &= follows;
      }
      if (!is_all_header || block->loop_father->header == block) continue;
      for (edge jump : block->preds) pending.push_back(jump->src);
    }
  }

  /// A function may leave its result in memory, where no operand leads.
  void add_calls_on_its_line() {
    const int line = LOCATION_LINE(loop_.source().location);
    for (gimple* statement : all_statements()) {
      tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
      if (callee != NULL_TREE && gimple_vdef(statement) != NULL_TREE &&
          written_at(statement).line == line && !loop_.contains(statement) &&
          dominated_by_p(CDI_DOMINATORS, loop_.entry()->src, gimple_bb(statement)) &&
          !fndecl_built_in_p(callee))
        add(statement);
    }
  }

  void collect_statements() {
    if (lang_GNU_Fortran()) {
      add_calls_on_its_line();
    } else if (first_part_ == FirstPart::in_header) {
      add_first_part();
    } else if (TREE_CODE(header_.first) == SSA_NAME) {
      // So it is a variable like any other, and its definition no part of the header.
      header_.first = build1(NOP_EXPR, TREE_TYPE(header_.first), header_.first);
    }
    if (initial_store_ != nullptr) add(initial_store_);
    for (tree value : extra_roots_) add_temporaries_behind(value);
    add_temporaries_behind(header_.first);
    add_temporaries_behind(header_.limit);
    tree step = header_.counter->step;
    all_names_in(step, [&](tree name) {
      add_temporaries_behind(name);
      return true;
    });
    if (header_.note.is_precounted) return;
    for (gimple* statement : loop_.statements()) {
      const Position position = loop_.function().loops.position(gimple_bb(statement));
      if (position == Position{loop_.index(), Phase::head}) add(statement);
    }
  }

  const Candidate& loop_;
  FirstPart first_part_;
  Header header_;
  gimple* initial_store_ = nullptr;  // of a counter in memory
  std::vector<tree> extra_roots_;
};

}  // namespace

Header find_header(const Candidate& loop, FirstPart first_part) {
  return HeaderFinder(loop, first_part).find();
}

bool keeps_steps(const Candidate& loop, const Header& header, const format::Stretch* step) {
  if (TREE_CODE(header.counter->variable) != SSA_NAME) return false;
  std::vector<tree> values;
  for (gimple* statement : loop.statements()) {
    for (tree name : operand_names(statement, SSA_OP_DEF)) {
      if (SSA_NAME_VAR(name) == header.variable) values.push_back(name);
    }
  }
  if (values.size() != 1) return false;
  if (step == nullptr) return true;
  const expanded_location at = written_at(SSA_NAME_DEF_STMT(values.front()));
  const std::tuple<std::uint32_t, std::uint32_t> place(at.line, at.column);
  // A destructor may read the counter after the last statement.
  const auto reads_it = [&](gimple* statement) {
    return std::ranges::count(operand_names(statement, SSA_OP_USE), values.front()) > 0;
  };
  return place >= step->begin.stored() && place < step->end.stored() &&
         std::ranges::none_of(loop.statements(), reads_it);
}

bool has_side_effect(const Candidate& loop, const Header& header, format::TextPosition end) {
  if (lang_GNU_Fortran()) return false;
  tree counter = header.variable != NULL_TREE ? get_base_address(header.variable) : void_node;
  const auto sets_other = [&](gimple* statement) {
    tree result = gimple_get_lhs(statement);
    if (result == NULL_TREE || gimple_clobber_p(statement)) return false;
    tree base = TREE_CODE(result) == SSA_NAME ? SSA_NAME_VAR(result) : get_base_address(result);
    if (base == NULL_TREE || !DECL_P(base)) return base != NULL_TREE;
    return is_users_variable(base) && whole_of(base) != whole_of(counter) &&
           (is_global_var(base) ||
            precedes(DECL_SOURCE_LOCATION(whole_of(base)), loop.source().location));
  };
  // Only its place tells the code of the step from that of the body.
  const expanded_location keyword = expand_location(loop.source().location);
  const auto is_effect_of_step = [&](gimple* statement) {
    const expanded_location at = written_at(statement);
    return at.file == keyword.file &&
           std::pair(at.line, at.column) > std::pair(keyword.line, keyword.column) &&
           std::pair(at.line, at.column) < std::pair<int, int>(end.line, end.column) &&
           (sets_other(statement) ||
            (std::ranges::count(loop.calls(), statement) > 0 &&
             gimple_vdef(statement) != NULL_TREE && !header.holds(statement)));
  };
  return std::ranges::any_of(header.statements, sets_other) ||
         (header.variable != NULL_TREE &&
          std::ranges::any_of(loop.statements(), is_effect_of_step));
}

}  // namespace tbda::plugin::openmp
