// A patch can give each thread its own array behind `mesh->force`, by putting another name in the
// place of that path. Two things must hold for it:
//
//   the code    each load of the array's address is the loop's own, and comes by that path
//   the text    each `force` in the loop is the end of that path
//
// Then no access is left on the original, and no other array is touched. A path that is one name
// needs no change of the text, as a declaration hides it.
//
// A Fortran array of assumed size is hidden in that way, by a copy that grows. Its mentions are the
// statements that write it: the start of each, with a length of 0, and its last subscript.
#include "gcc-plugin/analysis/openmp/handles.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/openmp/escapes.h"
#include "gcc-plugin/analysis/openmp/fortran_arrays.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/frontend/parsed_loops.h"

namespace tbda::plugin::openmp {
namespace {

using format::Handle;

constexpr unsigned most_alignment = 64;  // that a patch gives its copies

std::string last_name_of(const std::string& path) {
  return path.substr(path.find_last_of(":>.%") + 1);
}

/// The speller says `this->force` and `::force` where the text may say less.
bool is_spelled_as(const std::string& path, const std::string& mention) {
  return path == mention || path == "this->" + mention ||
         (path.starts_with("::") && path.ends_with("::" + mention));
}

/// One word for a path. In Fortran it is no longer, so that each line still fits.
std::string word_for(const std::string& path) {
  std::string word = lang_GNU_Fortran() ? "" : "tbda_own_";
  for (const char c : path) {
    if (!text::contains("->.:%", {&c, 1})) {
      word += c;
    } else if (!word.ends_with('_')) {
      word += '_';
    }
  }
  return word;
}

bool is_in_unnamed_namespace() {
  for (tree scope = DECL_ORIGIN(current_function_decl); scope != NULL_TREE;
       scope = get_containing_scope(scope)) {
    if (TREE_CODE(scope) == NAMESPACE_DECL && name_of(scope).empty()) return true;
  }
  return false;
}

class HandleFinder {
 public:
  HandleFinder(const Candidate& loop, const Header& header, const Sharing& sharing,
               const text::LoopReading& reading, const Speller& speller, Sightings& sightings,
               Modeller& modeller, Value base)
      : loop_(loop),
        header_(header),
        sharing_(sharing),
        reading_(reading),
        canonical_(speller),
        speller_(speller.as_written()),
        sightings_(sightings),
        modeller_(modeller),
        base_(base),
        source_(modeller.parameters.source(base)) {}

  FoundHandle find() && {
    const Object object = object_at(loop_, source_);
    const bool is_found = object.kind == Object::Kind::pointee   ? find_pointer_variable(object)
                          : object.kind == Object::Kind::unknown ? find_loaded()
                          : lang_GNU_Fortran()                   ? find_assumed_size(object)
                                                                 : find_array_variable(object);
    if (!is_found || escapes() || is_compared() || (!lang_GNU_Fortran() && !describe_elements()))
      return {};
    // There g++ would not link a declaration in a block to the symbol that it names.
    handle_.can_ask_allocator =
        !is_in_unnamed_namespace() && !is_in_template(current_function_decl);
    if (handle_.kind != Handle::Kind::component) return {handle_};
    const auto stand_in = describe_component(speller_, handle_, TREE_TYPE(TREE_OPERAND(place_, 0)));
    return stand_in ? FoundHandle{handle_, stand_in} : FoundHandle();
  }

 private:
  bool find_array_variable(const Object& object) {
    if (object.kind != Object::Kind::variable || loop_.is_local(object.decl) ||
        TREE_CODE(object.type()) != ARRAY_TYPE)
      return false;
    const auto found = std::ranges::find(sharing_.objects, object);
    if (found == sharing_.objects.end() ||
        !sharing_.variables[found - sharing_.objects.begin()].no_copy.empty())
      return false;
    element_ = TREE_TYPE(object.type());
    handle_ = {
        .kind = Handle::Kind::array, .path = speller_.name(object.decl), .is_readable = true};
    return !may_be_default_value(object.decl) && match_text() &&
           std::ranges::all_of(mentions(), &text::Mention::is_subscripted);
  }

  bool find_assumed_size(const Object& object) {
    const auto found = std::ranges::find(sharing_.objects, object);
    if (object.kind != Object::Kind::referent || found == sharing_.objects.end() ||
        !has_assumed_size_from_one(object.type()))
      return false;
    const format::LoopVariable& variable = sharing_.variables[found - sharing_.objects.begin()];
    element_ = TREE_TYPE(object.type());
    if (variable.no_copy != objection_to_open_end(variable.name) ||
        (variable.type_keyword != "real" && variable.type_keyword != "integer") ||
        traps_on_overflow(element_) || !can_extend(variable.item) || is_passed(object))
      return false;
    handle_ = {.kind = Handle::Kind::array,
               .path = variable.item,
               .stand_in = variable.item,
               .element_size = static_cast<std::uint64_t>(int_size_in_bytes(element_))};
    // An update's read may stand in an earlier statement than its write.
    return std::ranges::all_of(loop_.references(), [&](Index at) {
      const Reference& reference = loop_.reference(at);
      return object_of(loop_, reference) != object ||
             (goes_by_name(reference, object) && add_assignment(reference.statement));
    });
  }

  /// An associate name or a pointer would dangle once the copy has grown.
  static bool goes_by_name(const Reference& reference, const Object& array) {
    if (reference.operand == NULL_TREE || TREE_CODE(reference.operand) != ARRAY_REF) return false;
    tree whole = TREE_OPERAND(reference.operand, 0);
    return TREE_CODE(whole) == MEM_REF && TREE_OPERAND(whole, 0) == array.pointer;
  }

  /// By an assignment within the loop, where each name must mean what it does ahead of that.
  /// A loop with a macro has no mentions. `-fcheck` would object to the copy's spare end.
  /// With `-fstack-arrays` the assignment would make a second copy on the stack.
  bool can_extend(const std::string& array) const {
    return flag_realloc_lhs != 0 && flag_stack_arrays == 0 &&
           arguments_of_option("-fcheck").empty() && flag_bounds_check == 0 &&
           speller_.has_intrinsics({"ubound", "reshape"}) && reading_.mentions.contains(array) &&
           !declares(array) && !reading_.mentions.contains("ubound") &&
           !reading_.mentions.contains("reshape");
  }

  bool is_passed(const Object& object) const {
    return std::ranges::any_of(loop_.calls(), [&](gimple* call) {
      for (unsigned i = 0; is_gimple_call(call) && i < gimple_call_num_args(call); ++i) {
        if (object_at(loop_, gimple_call_arg(call, i)) == object) return true;
      }
      return false;
    });
  }

  bool add_assignment(gimple* access) {
    const expanded_location at = expand_location(gimple_location(access));
    const char* file = LOCATION_FILE(loop_.source().location);
    if (at.file == nullptr || std::string_view(at.file) != file ||
        is_in_array_statement(loop_.function().loops, access))
      return false;
    const auto [begin, subscript] =
        SourceText::of(file).fortran().assignment_to_element(at.line, handle_.path);
    const format::Renaming mention{begin, 0, subscript};
    if (std::ranges::count(handle_.mentions, mention) == 0) handle_.mentions.push_back(mention);
    return static_cast<bool>(begin);
  }

  bool find_pointer_variable(const Object& object) {
    const std::string name = speller_.name(object.decl);
    if (name.empty() || !loop_.scope().mentioned.contains(DECL_UID(object.decl)) ||
        std::ranges::count(sharing_.objects, Object{Object::Kind::variable, object.decl}) > 0 ||
        is_in_header(name))
      return false;
    element_ = object.type();
    handle_ = {.kind = Handle::Kind::pointer, .path = name, .stand_in = name, .is_readable = true};
    handle_.sighting = sightings_.of_variable(object.pointer);
    handle_.is_dead_after = is_only_freed_outside(loop_, object.pointer);
    return true;
  }

  bool find_loaded() {
    const std::vector<tree> loads = loads_of_base();
    tree ahead = modeller_.parameters.value_at_entry(base_);
    if (loads.empty() || (ahead != NULL_TREE && TREE_CODE(ahead) == SSA_NAME) ||
        loop_.scope().has_binding)
      return false;
    const std::optional<Spelled> first = speller_.value(loads.front());
    if (!first || !describe_path(*first, SSA_NAME_DEF_STMT(loads.front()))) return false;
    const auto comes_by_path = [&](tree name) {
      const std::optional<Spelled> own = speller_.value(name);
      return own && own->text == first->text && own->container == first->container &&
             is_own_load(SSA_NAME_DEF_STMT(name)) &&
             (handle_.kind == Handle::Kind::vector ||
              inlined_from(SSA_NAME_DEF_STMT(name)) == NULL_TREE);
    };
    if (!std::ranges::all_of(loads, comes_by_path) || !match_text() || has_unseen_mention())
      return false;
    handle_.is_readable =
        !first->may_trap || sightings_.test_for_reading(
                                first->container.empty() ? first->text : first->container) == "";
    if (handle_.kind == Handle::Kind::vector) return fits_copy_of_vector();
    if (handle_.kind == Handle::Kind::component) return handle_.is_readable;
    handle_.sighting = sightings_.of_path(first->text);
    return !is_in_header(last_name_of(handle_.path));
  }

  std::vector<tree> loads_of_base() const {
    std::vector<tree> loads;
    for (gimple* statement : loop_.statements()) {
      tree name = gimple_assign_load_p(statement) ? gimple_assign_lhs(statement) : void_node;
      if (TREE_CODE(name) == SSA_NAME && POINTER_TYPE_P(TREE_TYPE(name)) &&
          modeller_.extent.contains(gimple_bb(statement)) && base_of(name, statement) == base_)
        loads.push_back(name);
    }
    return loads;
  }

  bool describe_path(const Spelled& spelled, gimple* load) {
    tree place = place_ = gimple_assign_rhs1(load);
    element_ = TREE_TYPE(TREE_TYPE(place));
    handle_.path = spelled.container.empty() ? spelled.text : spelled.container;
    if (lang_GNU_Fortran()) {
      handle_.kind = Handle::Kind::component;
      // With -fdec the text may also say `mesh.force`, which is not among its mentions.
      return flag_dec_structure == 0 && spelled.rank > 0 && TREE_CODE(place) == COMPONENT_REF &&
             has_own_elements(TREE_TYPE(TREE_OPERAND(place, 0))) && sharing_.fits_in_block &&
             !reading_.needs_declared_arrays;
    }
    handle_.kind = spelled.container.empty() ? Handle::Kind::pointer : Handle::Kind::vector;
    if (handle_.kind == Handle::Kind::vector) return leads_into_container(place);
    return TREE_CODE(spelled.type) == POINTER_TYPE;
  }

  /// Whether only the library's accessors lie between the loop's text and the load.
  bool is_own_load(gimple* load) const {
    if (!loop_.contains(load) || !gimple_assign_load_p(load) || is_from_users_accessor(load))
      return false;
    tree place = gimple_assign_rhs1(load);
    tree whole = target_of(build_fold_addr_expr(place));
    const bool has_name = TREE_CODE(place) == COMPONENT_REF || DECL_P(place) ||
                          (TREE_CODE(place) == MEM_REF && is_reference(TREE_OPERAND(place, 0)));
    return has_name && !(VAR_P(whole) && is_behind_constant(whole));
  }

  bool may_be_default_value(tree root) const {
    return loop_.scope().has_default_values && VAR_P(root) && is_global_var(root);
  }

  /// Whether code may come to the array with no word of the loop's text, or takes the address of
  /// the pointer or the vector itself.
  bool has_unseen_mention() const {
    if (lang_GNU_Fortran()) return is_descriptor_kept();
    tree root = target_of(build_fold_addr_expr(place_));
    while (TREE_CODE(root) == SSA_NAME && gimple_assign_load_p(SSA_NAME_DEF_STMT(root)))
      root = target_of(build_fold_addr_expr(gimple_assign_rhs1(SSA_NAME_DEF_STMT(root))));
    const bool is_copied_along =
        TREE_CODE(place_) == COMPONENT_REF &&
        loop_.scope().copied_types.contains(TYPE_UID(DECL_CONTEXT(TREE_OPERAND(place_, 1))));
    if (is_copied_along || may_be_default_value(root) ||
        loop_.scope().reached_elements.contains(TYPE_UID(TYPE_MAIN_VARIANT(element_))))
      return true;
    if (handle_.kind == Handle::Kind::vector)
      return !std::ranges::all_of(mentions(), &text::Mention::is_operand);
    return std::ranges::any_of(loop_.statements(), [&](gimple* statement) {
      return std::ranges::any_of(std::span(gimple_ops(statement), gimple_num_ops(statement)),
                                 [&](tree operand) {
                                   return operand != NULL_TREE && TREE_CODE(operand) == ADDR_EXPR &&
                                          is_same_memory(TREE_OPERAND(operand, 0), place_);
                                 });
    });
  }

  bool is_descriptor_kept() const {
    return std::ranges::any_of(loop_.statements(), [&](gimple* statement) {
      return std::ranges::any_of(places_kept_whole(statement), [&](tree place) {
        return is_same_memory(place, TREE_OPERAND(place_, 0));
      });
    });
  }

  static bool is_reference(tree address) { return TREE_CODE(TREE_TYPE(address)) == REFERENCE_TYPE; }

  /// A thread gets a vector of its own, in which all but the capacity is as in the original.
  bool fits_copy_of_vector() {
    const std::string name = last_name_of(handle_.path);
    tree whole = get_base_address(place_);
    handle_.is_dead_after =
        VAR_P(whole) && name_of(whole) == handle_.path && is_only_sized_outside(loop_, whole);
    for (gimple* statement : loop_.statements()) {
      if (!is_end_of_vector(statement)) continue;
      if (!is_own_load(statement) ||
          speller_.value(gimple_assign_lhs(statement))->text.find(handle_.path) != 1)
        return false;
      ends_.insert(base_of(gimple_assign_lhs(statement), statement));
    }
    return is_plain_data(element_) && !is_member_reached_from_end() &&
           !reading_.mentions.contains("capacity") &&
           !(header_.note.is_pointer && is_in_header(name)) && has_default_allocator();
  }

  /// The model takes that for another array, which a member's type may keep apart from this one.
  bool is_member_reached_from_end() const {
    return AGGREGATE_TYPE_P(element_) && std::ranges::any_of(loop_.statements(), [&](gimple* user) {
             return gimple_vuse(user) != NULL_TREE && modeller_.extent.contains(gimple_bb(user)) &&
                    std::ranges::any_of(operand_names(user, SSA_OP_USE), [&](tree name) {
                      return POINTER_TYPE_P(TREE_TYPE(name)) && ends_.contains(base_of(name, user));
                    });
           });
  }

  /// By any path.
  bool is_end_of_vector(gimple* statement) const {
    if (!gimple_assign_load_p(statement) || !modeller_.extent.contains(gimple_bb(statement)))
      return false;
    const std::optional<Spelled> end = canonical_.value(gimple_assign_lhs(statement));
    const std::optional<Spelled> start = canonical_.value(source_);
    return end && start && end->text.starts_with("(" + start->text + " + ") &&
           speller_.value(gimple_assign_lhs(statement));
  }

  bool has_default_allocator() const {
    tree storage = TYPE_CONTEXT(DECL_CONTEXT(TREE_OPERAND(place_, 1)));
    return is_library_class(TREE_VEC_ELT(CLASSTYPE_TI_ARGS(storage), 1), "allocator");
  }

  const std::vector<text::Mention>& mentions() const {
    static const std::vector<text::Mention> none;
    const auto found = reading_.mentions.find(last_name_of(handle_.path));
    return found != reading_.mentions.end() ? found->second : none;
  }

  /// Settles the path as the text spells it, and the name that takes its place.
  bool match_text() {
    if (handle_.path.empty() || mentions().empty()) return false;
    const std::string written = mentions().front().path;
    const auto is_alike = [&](const text::Mention& one) { return one.path == written; };
    if (!is_spelled_as(handle_.path, written) || !std::ranges::all_of(mentions(), is_alike))
      return false;
    if (written == last_name_of(written)) {
      handle_.stand_in = written;
      return true;
    }
    handle_.stand_in = word_for(written);
    for (const text::Mention& mention : mentions()) {
      const auto [begin, end] = mention.place;
      if (!begin) return false;
      format::Renaming renaming{begin, end.column - begin.column, handle_.stand_in};
      if (lang_GNU_Fortran()) renaming.text.resize(renaming.length, ' ');
      if (std::ranges::count(handle_.mentions, renaming) == 0) handle_.mentions.push_back(renaming);
    }
    return !declares(written.substr(0, written.find_first_of("-.:%"))) &&
           std::ranges::none_of(reading_.mentions, [&](const auto& other) {
             return other.first.ends_with(handle_.stand_in);  // Fortran's text has no blanks
           });
  }

  bool declares(const std::string& name) const {
    return loop_.scope().local_names.contains(name) || loop_.scope().statics.contains(name);
  }

  /// GCC would evaluate it with a thread's own pointer.
  bool is_in_header(const std::string& name) const {
    return std::ranges::count(reading_.text.header_names, name) > 0;
  }

  Value base_of(tree pointer, gimple* user) const {
    return modeller_.algebra.base_of(modeller_.values.of(pointer, user));
  }

  bool escapes() const {
    return std::ranges::any_of(sharing_.escaping_pointers, [&](tree pointer) {
      gimple* definition = TREE_CODE(pointer) == SSA_NAME ? SSA_NAME_DEF_STMT(pointer) : nullptr;
      const bool is_inside = definition != nullptr && loop_.contains(definition);
      if (is_inside && !modeller_.extent.contains(gimple_bb(definition))) return false;
      const Value base = base_of(pointer, is_inside ? definition : header_.test);
      return base == base_ || ends_.contains(base);
    });
  }

  /// With a pointer that would not lead into the thread's copy.
  bool is_compared() const {
    return std::ranges::any_of(loop_.statements(), [&](gimple* statement) {
      if (!modeller_.extent.contains(gimple_bb(statement))) return false;
      const auto [first, second] = compared_pointers(statement);
      if (second == NULL_TREE) return false;
      const std::set<Value> bases{base_of(first, statement), base_of(second, statement)};
      const auto is_own = [&](Value base) { return base == base_ || ends_.contains(base); };
      return std::ranges::any_of(bases, is_own) && !std::ranges::all_of(bases, is_own);
    });
  }

  bool describe_elements() {
    if (!COMPLETE_TYPE_P(element_) || TYPE_ALIGN_UNIT(element_) > most_alignment ||
        TYPE_VOLATILE(element_) ||
        (!FLOAT_TYPE_P(element_) && traps_on_overflow(integer_type_node)))
      return false;
    handle_.element_size = std::max<std::int64_t>(int_size_in_bytes(element_), 0);
    return true;
  }

  const Candidate& loop_;
  const Header& header_;
  const Sharing& sharing_;
  const text::LoopReading& reading_;
  const Speller& canonical_;
  Speller speller_;
  Sightings& sightings_;
  Modeller& modeller_;
  Value base_;
  tree source_;
  tree place_ = NULL_TREE;  // that it is loaded from
  tree element_ = NULL_TREE;
  std::set<Value> ends_;  // of a vector
  Handle handle_;
};

}  // namespace

FoundHandle find_handle(const Candidate& loop, const Header& header, const Sharing& sharing,
                        const text::LoopReading& reading, const Speller& speller,
                        Sightings& sightings, Modeller& modeller, Value base) {
  return HandleFinder(loop, header, sharing, reading, speller, sightings, modeller, base).find();
}

}  // namespace tbda::plugin::openmp
