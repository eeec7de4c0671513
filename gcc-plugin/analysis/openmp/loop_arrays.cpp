#include "gcc-plugin/analysis/openmp/loop_arrays.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/openmp/handles.h"
#include "gcc-plugin/analysis/scalar_type.h"
#include "gcc-plugin/frontend/parsed_loops.h"

namespace tbda::plugin::openmp {
namespace {

class ArrayDescriber {
 public:
  ArrayDescriber(const Candidate& loop, const Header& header, const Sharing& sharing,
                 const text::LoopReading& reading, const Speller& speller, Sightings& sightings,
                 Modeller& modeller, format::OpenMpLoop& note)
      : loop_(loop),
        header_(header),
        sharing_(sharing),
        reading_(reading),
        speller_(speller),
        sightings_(sightings),
        modeller_(modeller),
        note_(note) {}

  void describe(const Linker& linker) {
    format::Region& model = note_.model;
    // Even if the loop only takes its address, it matters whether a global is `threadprivate`.
    for (const Object& object : sharing_.escaping) {
      if (object.kind == Object::Kind::variable && object.is_permanent())
        modeller_.accesses.add_target(modeller_.values.of(object.pointer, header_.test),
                                      header_.test);
    }
    model.arrays = modeller_.accesses.arrays();
    for (const format::Array& array : model.arrays)
      note_.arrays.push_back(describe_array(array, may_be_written(note_.arrays.size(), linker)));
    for (const format::Block& block : model.blocks) {
      for (const format::Access& access : block.accesses) {
        if (access.reference != none) note_access(access.reference, access.array);
      }
    }
    for (const Linker::Target& target : linker.targets()) note_target(target);
    for (const auto& [array, stand_in] : stand_ins_) {
      note_.arrays[array].variable = note_.variables.size();
      note_.variables.push_back(stand_in);
    }
    if (has_calls_) note_separate_objects();
    modeller_.exporter.export_blocks();
    for (format::Array& array : model.arrays) {
      array.base = array.base != none && may_need_test(array)
                       ? modeller_.exporter.export_parameter(array.base)
                       : none;
    }
  }

 private:
  bool may_be_written(Index array, const Linker& linker) const {
    const auto writes_it = [&](const format::Access& access) {
      return access.array == array && access.reference != none &&
             loop_.reference(access.reference).is_write;
    };
    return std::ranges::count(linker.targets(), array, &Linker::Target::array) > 0 ||
           std::ranges::any_of(note_.model.blocks, [&](const format::Block& block) {
             return std::ranges::any_of(block.accesses, writes_it);
           });
  }

  /// A clause acts on a name, and a reduction combines the elements that the name is declared with.
  void note_access(Index index, Index array) {
    format::LoopArray& note = note_.arrays[array];
    const Reference& reference = loop_.reference(index);
    note.is_in_header |= header_.holds(reference.statement);
    if (!has_name(array)) return;
    const Object object = object_at(loop_, parameters_.source(note_.model.arrays[array].base));
    const bool is_by_name = object_of(loop_, reference) == object;
    if (!is_by_name) return reach_indirectly(array);
    const bool is_element = is_whole_element(reference.operand, object, loop_.role(index));
    if (!is_element) note.pointer.clear();
    if (note.variable == none) return;
    format::LoopVariable& variable = note_.variables[note.variable];
    if (!is_element && variable.no_reduction.empty()) {
      variable.no_reduction =
          "it updates " + variable.name + " as another type than a reduction would";
    }
  }

  bool may_need_test(const format::Array& array) const {
    return !array.overlaps.empty() || has_calls_;
  }

  /// A callee gets a thread's copy only if the call names the variable.
  void note_target(const Linker::Target& target) {
    if (!has_name(target.array)) return;
    const Object given = object_at(loop_, target.pointer);
    const Object object =
        object_at(loop_, parameters_.source(note_.model.arrays[target.array].base));
    const bool is_by_name = !target.is_in_cell
                                ? given == object
                                : lang_GNU_Fortran() && given.kind != Object::Kind::unknown &&
                                      is_descriptor(given.type()) &&
                                      (given.decl == object.decl || loop_.is_local(given.decl));
    if (!is_by_name) reach_indirectly(target.array);
  }

  bool has_name(Index array) const {
    const format::LoopArray& note = note_.arrays[array];
    const Value base = note_.model.arrays[array].base;
    const bool has_own_pointer =
        note.handle.kind == format::Handle::Kind::pointer &&
        object_at(loop_, parameters_.source(base)).kind == Object::Kind::pointee;
    return note.variable != none || !note.pointer.empty() || !note.item.empty() || has_own_pointer;
  }

  void reach_indirectly(Index array) {
    note_.arrays[array].is_reached_by_address = true;
    note_.forbid_copies(array, [](const std::string& name) {
      return "a pointer reaches " + name + ", and might miss a thread's copy";
    });
  }

  void note_separate_objects() {
    std::vector<tree> pointers;
    for (const format::Array& array : note_.model.arrays) {
      tree source = array.base != none ? parameters_.source(array.base) : NULL_TREE;
      const bool is_known =
          source != NULL_TREE && (TREE_CODE(source) == SSA_NAME || TREE_CODE(source) == ADDR_EXPR);
      pointers.push_back(is_known ? source : NULL_TREE);
    }
    for (Index a = 0; a < note_.arrays.size(); ++a) {
      for (Index b = 0; b < note_.arrays.size(); ++b) {
        if (pointers[a] != NULL_TREE && pointers[b] != NULL_TREE &&
            !ptr_derefs_may_alias_p(pointers[a], pointers[b]))
          note_.arrays[a].separate.push_back(b);
      }
    }
  }

  static bool is_whole_element(tree operand, const Object& object,
                               const format::ReferenceRole& role) {
    if (operand == NULL_TREE) return false;
    if (TREE_CODE(operand) == REALPART_EXPR || TREE_CODE(operand) == IMAGPART_EXPR) {
      if (role.update != format::Operator::add) return false;
      operand = TREE_OPERAND(operand, 0);
    }
    return is_descriptor(object.type()) ||
           types_compatible_p(TREE_TYPE(operand), strip_array_types(object.type()));
  }

  format::LoopArray describe_array(const format::Array& array, bool may_be_written) {
    format::LoopArray note;
    tree base = array.base != none ? parameters_.source(array.base) : NULL_TREE;
    if (base == NULL_TREE) return note;
    const Object object = object_at(loop_, base);
    const auto found = std::ranges::find(sharing_.objects, object);
    if (found != sharing_.objects.end()) note.variable = found - sharing_.objects.begin();
    note.is_counter = header_.variable != NULL_TREE && !is_gimple_reg(header_.variable) &&
                      object == object_at(loop_, build_fold_addr_expr(header_.variable));
    note.is_local = object.kind == Object::Kind::variable && loop_.is_local(object.decl);
    if (object.kind == Object::Kind::pointee &&
        std::ranges::count(sharing_.escaping, object) == 0 &&
        std::ranges::count(sharing_.objects, Object{Object::Kind::variable, object.decl}) == 0) {
      tree element = object.type();
      const bool is_number = TREE_CODE(element) == INTEGER_TYPE || TREE_CODE(element) == REAL_TYPE;
      // GCC evaluates the header with a thread's pointer.
      const bool is_named = loop_.scope().mentioned.contains(DECL_UID(object.decl)) &&
                            std::ranges::count(note_.text.header_names, name_of(object.decl)) == 0;
      note.pointer =
          is_number && is_named && !traps_on_overflow(element) ? speller_.name(object.decl) : "";
      note.element_size = is_number ? int_size_in_bytes(element) : 0;
    }
    note.element_type = object.kind == Object::Kind::unknown ||
                                TREE_CODE(strip_array_types(object.type())) == COMPLEX_TYPE
                            ? format::ScalarType::any
                            : scalar_type_in(object.type());
    note.is_reached_by_address = std::ranges::count(sharing_.escaping, object) > 0;
    if (object.kind == Object::Kind::variable && !note.is_local) describe_variable(object, note);
    if (may_be_written && !note.is_local) {
      const auto [handle, stand_in] = find_handle(loop_, header_, sharing_, reading_, speller_,
                                                  sightings_, modeller_, array.base);
      note.handle = handle;
      if (stand_in) stand_ins_.emplace(note_.arrays.size(), *stand_in);
    }
    if (may_need_test(array) || !note.item.empty()) describe_bounds(base, object, note);
    return note;
  }

  void describe_variable(const Object& object, format::LoopArray& note) const {
    const format::LoopVariable variable = describe_object(loop_, speller_, object);
    note.item = variable.item;
    note.rank = variable.rank;
    if (object.is_permanent() && lang_GNU_Fortran() && sharing_.fits_in_block &&
        speller_.has_intrinsics({"loc"}))
      note.type_keyword = variable.type_keyword;
  }

  void describe_bounds(tree base, const Object& object, format::LoopArray& note) const {
    const std::optional<Spelled> pointer = speller_.value(base);
    if (!pointer) return;
    const std::string& whole = pointer->container;
    if (pointer->rank > 0) {
      if (!pointer->may_trap) describe_corners(whole, pointer->rank, note);
    } else if (!whole.empty()) {
      const std::string dot = whole.starts_with('*') ? whole.substr(1) + "->" : whole + ".";
      note.is_container = true;
      note.begin = "(long)" + dot + "data()";
      note.end = "(long)(" + dot + "data() + " + dot + "size())";
    } else if (const auto address = speller_.address(base);
               address && object.kind == Object::Kind::variable &&
               tree_fits_uhwi_p(TYPE_SIZE_UNIT(object.type()))) {
      const std::string name = speller_.name(object.decl);
      const std::string size = lang_GNU_Fortran()
                                   ? std::to_string(int_size_in_bytes(object.type())) + "_8"
                                   : "(long)sizeof(" + name + ")";
      // C lets a declaration understate the size of an array that another unit defines.
      if (name.empty() || (VAR_P(object.decl) && DECL_EXTERNAL(object.decl) &&
                           !lang_GNU_Fortran() && TREE_CODE(object.type()) == ARRAY_TYPE))
        return;
      note.begin = address->text;
      note.end = "(" + address->text + " + " + size + ")";
    }
  }

  /// The addresses of a Fortran array's first and last element, which cost no packing.
  void describe_corners(const std::string& array, int rank, format::LoopArray& note) const {
    // An array without elements has no corners, which the checks of -fcheck=bounds would find.
    if (flag_bounds_check || !speller_.has_intrinsics({"loc", "sizeof", "lbound", "ubound", "min",
                                                       "max", "is_contiguous"}))
      return;
    const auto corner = [&](const std::string& bound) {
      const std::string call = bound + "(" + array + ", ";
      std::string text = array;
      for (int k = 1; k <= rank; ++k)
        text += (k == 1 ? "(" : ", ") + call + std::to_string(k) + ", 8)";
      return text + ")";
    };
    const std::string first = "loc(" + corner("lbound") + ")";
    const std::string last = "loc(" + corner("ubound") + ")";
    const std::string size = "sizeof(" + corner("lbound") + ")";
    note.begin = rank == 1 ? "min(" + first + ", " + last + ")" : first;
    note.end = "(" + (rank == 1 ? "max(" + first + ", " + last + ")" : last) + " + " + size + ")";
    if (rank > 1) note.precondition = "is_contiguous(" + array + ")";
  }

  const Candidate& loop_;
  const Header& header_;
  const Sharing& sharing_;
  const text::LoopReading& reading_;
  const Speller& speller_;
  Sightings& sightings_;
  Modeller& modeller_;
  format::OpenMpLoop& note_;
  std::map<Index, format::LoopVariable> stand_ins_;  // by array
  Parameters& parameters_ = modeller_.parameters;
  bool has_calls_ = has_calls(loop_, header_, modeller_.extent);
};

}  // namespace

std::vector<gimple*> calls_of_header(const Candidate& loop, const Header& header) {
  std::vector<gimple*> calls = loop.function().operations.calls;
  std::erase_if(calls, [&](gimple* call) {
    return loop.contains(call) || !header.holds(call) || gimple_vuse(call) == NULL_TREE;
  });
  return calls;
}

bool has_calls(const Candidate& loop, const Header& header, const Extent& extent) {
  return !calls_of_header(loop, header).empty() ||
         std::ranges::any_of(loop.calls(),
                             [&](gimple* call) { return extent.contains(gimple_bb(call)); });
}

void note_arrays(const Candidate& loop, const Header& header, const Sharing& sharing,
                 const text::LoopReading& reading, const Speller& speller, Sightings& sightings,
                 const Linker& linker, Modeller& modeller, format::OpenMpLoop& note) {
  ArrayDescriber(loop, header, sharing, reading, speller, sightings, modeller, note)
      .describe(linker);
}

}  // namespace tbda::plugin::openmp
