// libstdc++'s streams of `char`. Only the run can tell what kind of buffer is behind one. A file's
// is I/O. A string's stands for its characters too, which nothing else reaches.
#include "gcc-plugin/analysis/library/call_model.h"
#include "gcc-plugin/analysis/places.h"

namespace tbda::plugin {
namespace {

using abi::StreamKind;

// As the ABI lays out `basic_ios`, `istream`, `streambuf` and `string`.
constexpr int state_size = 264;
constexpr int error_bits_offset = 32;
constexpr int buffer_offset = 232;
constexpr int bad_or_failed = 5;
constexpr int count_offset = 8;
constexpr int buffer_size = 64;
constexpr int string_object_size = 32;
constexpr int length_offset = 8;

/// The `basic_ios` is a virtual base, whose offset stands in front of the virtual table.
tree state_of(tree stream) {
  return advanced(stream, stored_at(advanced(stored_at(stream), -3 * sizeof(void*))));
}

/// Through `a << b << c`, where each call returns its first argument.
tree first_stream(tree stream) {
  for (stream = copied_value(stream); TREE_CODE(stream) == SSA_NAME;) {
    auto* call = dyn_cast<gcall*>(SSA_NAME_DEF_STMT(stream));
    tree callee = call != nullptr ? gimple_call_fndecl(call) : NULL_TREE;
    if (callee == NULL_TREE || !DECL_IN_SYSTEM_HEADER(callee) || gimple_call_num_args(call) == 0) {
      break;
    }
    stream = copied_value(gimple_call_arg(call, 0));
  }
  return stream;
}

CallModel& uses_stream(CallModel& c) {
  tree state = state_of(c[0]);
  const auto is = [&](StreamKind kind) {
    return when(measured("__tbda_stream_kind", {state}).value(), EQ_EXPR, static_cast<int>(kind));
  };
  tree buffer = stored_at(advanced(state, buffer_offset));
  const Size touched_of_buffer = is(StreamKind::string) * buffer_size;
  c.names_after(first_stream(c[0])).uses(HiddenState::io, is(StreamKind::file));
  c.reads(state, state_size).writes_if_any(state, (1 - is(StreamKind::file)) * state_size);
  c.reads_if_any(buffer, touched_of_buffer).writes_if_any(buffer, touched_of_buffer);
  return c.is_seen_if(1 - is(StreamKind::unknown));
}

Size length_of(tree string) { return stored_at(advanced(string, length_offset)); }

CallModel& reads_string_object(CallModel& c, tree string) {
  c.names_after(string).reads(string, length_offset + sizeof(std::size_t));
  return c.reads(stored_at(string), length_of(string));
}

/// A stream that has failed may leave its target as it was.
void extracts(CallModel& c, Size size) {
  tree bits = stored_at(advanced(state_of(c[0]), error_bits_offset), integer_type_node);
  bits = fold_build2(BIT_AND_EXPR, integer_type_node, bits,
                     build_int_cst(integer_type_node, bad_or_failed));
  uses_stream(c).then().reads_if_any(c[1], when(bits, NE_EXPR, 0) * size).writes(c[1], size);
}

void extracts_value(CallModel& c) {
  tree parameters = TYPE_ARG_TYPES(gimple_call_fntype(c.call()));
  extracts(c, TYPE_SIZE_UNIT(TREE_TYPE(TREE_VALUE(TREE_CHAIN(parameters)))));
}

void extracts_string(CallModel& c) {
  uses_stream(c).names_after(c[1]).updates(c[1], string_object_size);
  c.then().updates(stored_at(c[1]), length_of(c[1]) + 1);
}

/// Any but libstdc++'s own is simply called.
void manipulates(CallModel& c) {
  tree function = copied_value(c[1]);
  function = TREE_CODE(function) == ADDR_EXPR ? TREE_OPERAND(function, 0) : void_node;
  const std::string symbol = TREE_CODE(function) == FUNCTION_DECL ? symbol_name(function) : "";
  for (const char* own : {"_ZSt4endlIc", "_ZSt4endsIc", "_ZSt5flushIc", "_ZSt2wsIc"}) {
    if (symbol.starts_with(own)) return void(uses_stream(c));
  }
  c.calls_back(c[1], 1);
}

/// The mangled name of a member, after the last of its class's template arguments.
std::string_view member_after(std::string_view arguments, const CallModel& c) {
  const std::size_t start = c.name().find(arguments);
  return start != std::string_view::npos ? c.name().substr(start + arguments.size()) : "";
}

void describe_state_member(CallModel& c) {
  static const std::set<std::string_view> queries{"3badEv", "3eofEv", "4failEv",    "4goodEv",
                                                  "cvbEv",  "cvPvEv", "7rdstateEv", "ntEv"};
  const std::string_view member = member_after("char_traitsIcEE", c);
  if (queries.contains(member)) {
    c.names_after(c[0]).reads(advanced(c[0], error_bits_offset), sizeof(int));
  } else if (member == "5widenEc") {
    c.reads(c[0], state_size);
  } else if (member.starts_with("5clearE") || member.starts_with("8setstateE") ||
             member == "4fillEc") {
    c.updates(c[0], state_size);
  } else {
    c.is_opaque();
  }
}

void returns_contents(CallModel& c, Size own_size) {
  c.reads(c[0], own_size);
  if (c.name().starts_with("_ZNO")) c.writes(c[0], own_size);  // it moves them out
  if (tree result = gimple_call_lhs(c.call())) {
    tree string = build_fold_addr_expr(result);
    c.then().names_after(string).writes(stored_at(string), length_of(string) + 1);
  }
}

void describe_string_stream_member(CallModel& c) {
  const std::string_view member = member_after("char_traitsIcESaIcEE", c);
  const Size whole = TYPE_SIZE_UNIT(TYPE_METHOD_BASETYPE(gimple_call_fntype(c.call())));
  const Size own = whole - state_size;  // a derived class has the virtual base elsewhere
  const bool moves_string = contains(member, "EONS_12basic_string");
  const bool takes_string = moves_string || contains(member, "ERKNS_12basic_string");
  if (takes_string) reads_string_object(c, c[1]);
  if (moves_string) c.updates(c[1], string_object_size);

  if (member == "C1Ev" || member == "C1ESt13_Ios_Openmode" ||
      (member.starts_with("C1E") && takes_string)) {
    c.writes(c[0], whole);
  } else if (member == "D1Ev") {
    c.updates(c[0], whole);
  } else if (member == "3strEv") {
    returns_contents(c, own);
  } else if (member.starts_with("3strE") && takes_string) {
    c.updates(c[0], own);
  } else {
    c.is_opaque();
  }
}

const LibraryEntry stream_entries[] = {
    // These take values alone: numbers, characters, positions, and the likes of `std::setw(3)`.
    {"_ZNSolsEb _ZNSolsEs _ZNSolsEt _ZNSolsEi _ZNSolsEj _ZNSolsEl _ZNSolsEm _ZNSolsEx _ZNSolsEy "
     "_ZNSolsEf _ZNSolsEd _ZNSolsEe _ZNSolsEPKv _ZNSolsEDn _ZNSo9_M_insertI* _ZNSo3putEc "
     "_ZNSo5flushEv _ZNSo5tellpEv _ZNSo5seekpE* _ZSt4endlIc* _ZSt4endsIc* _ZSt5flushIc* "
     "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_c "
     "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_a "
     "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_h "
     "_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St* "
     "_ZStrsIcSt11char_traitsIcEERSt13basic_istreamIT_T0_ES6_St* _ZSt2wsIc* _ZNSi3getEv "
     "_ZNSi4peekEv _ZNSi6ignoreE* _ZNSi5ungetEv _ZNSi7putbackEc _ZNSi5tellgEv _ZNSi5seekgE*",
     [](CallModel& c) { uses_stream(c); }},
    {"_ZNSolsEPF* _ZNSirsEPF*", manipulates},

    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PK*",
     [](CallModel& c) { uses_stream(c.reads_string(c[1])); }},
    {"_ZNSo5writeEPKcl _ZSt16__ostream_insertIc*",
     [](CallModel& c) { uses_stream(c.reads(c[1], unless_negative(c[2]))); }},
    {"_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostreamIT_T0_ES7_RKNSt7__cxx1112basic_string*",
     [](CallModel& c) { uses_stream(reads_string_object(c, c[1])); }},

    {"_ZNSirsER* _ZNSi10_M_extractI* _ZNSi3getERc "
     "_ZStrsIcSt11char_traitsIcEERSt13basic_istreamIT_T0_ES6_RS3_",
     extracts_value},
    {"_ZStrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_string* "
     "_ZSt7getlineIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_"
     "string*",
     extracts_string},
    {"_ZNSi4readEPcl",
     [](CallModel& c) {
       uses_stream(c).then().writes(c[1], stored_at(advanced(c[0], count_offset)));
     }},
    {"_ZNSi7getlineEPcl* _ZNSi3getEPcl*",
     [](CallModel& c) {
       uses_stream(c).then().writes(c[1], string_size(c[1], unless_negative(c[2])));
     }},
    // The count changes only along with the state.
    {"_ZNKSi6gcountEv",
     [](CallModel& c) { c.names_after(c[0]).reads(state_of(c[0]), state_size); }},

    {"_ZNSt9basic_iosIc* _ZNKSt9basic_iosIc*", describe_state_member},
    {"_ZNSt7__cxx1119basic_ostringstreamIc* _ZNKSt7__cxx1119basic_ostringstreamIc* "
     "_ZNKRSt7__cxx1119basic_ostringstreamIc* _ZNOSt7__cxx1119basic_ostringstreamIc* "
     "_ZNSt7__cxx1119basic_istringstreamIc* _ZNKSt7__cxx1119basic_istringstreamIc* "
     "_ZNKRSt7__cxx1119basic_istringstreamIc* _ZNOSt7__cxx1119basic_istringstreamIc* "
     "_ZNSt7__cxx1118basic_stringstreamIc* _ZNKSt7__cxx1118basic_stringstreamIc* "
     "_ZNKRSt7__cxx1118basic_stringstreamIc* _ZNOSt7__cxx1118basic_stringstreamIc*",
     describe_string_stream_member},
    // Parts of a string stream that the headers show call these.
    {"_ZNKSt15basic_streambufIcSt11char_traitsIcEE4pptrEv "
     "_ZNKSt15basic_streambufIcSt11char_traitsIcEE5egptrEv",
     [](CallModel& c) { c.reads(c[0], buffer_size); }},
    {"_ZNSt15basic_streambufIcSt11char_traitsIcEED2Ev",
     [](CallModel& c) { c.updates(c[0], buffer_size); }},
    {"_ZNSt14basic_ofstreamI* _ZNSt14basic_ifstreamI* _ZNSt13basic_fstreamI*",
     [](CallModel& c) { c.uses(HiddenState::io).is_opaque(); }},
};

}  // namespace

std::span<const LibraryEntry> stream_functions() { return stream_entries; }

}  // namespace tbda::plugin
