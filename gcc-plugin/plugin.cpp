// Where the plugin joins the compiler:
//
//   parsing          directives are lowered (frontend/directives/), and loops get labels
//                    (frontend/loop_labels.h)
//   lowering         the labels become markers (frontend/markers.h)
//   SSA form         accessors are inlined, and the unit is instrumented (instrument/instrument.h)
//   early passes     the unit's constructor is added (instrument/unit_object.h)
//
// With a profile to use, none of that happens. Nests get new schedules after the early passes
// (transform/schedule/), and innermost loops are versioned among the loop passes (versioning/).
#include "gcc-plugin/arguments.h"
#include "gcc-plugin/compat/assertions.h"
#include "gcc-plugin/compat/gcc.h"
#include "gcc-plugin/frontend/directives/directives.h"
#include "gcc-plugin/frontend/directives/precompiled.h"
#include "gcc-plugin/frontend/directives/trial.h"
#include "gcc-plugin/frontend/loop_labels.h"
#include "gcc-plugin/frontend/macros.h"
#include "gcc-plugin/frontend/markers.h"
#include "gcc-plugin/frontend/parsed_loops.h"
#include "gcc-plugin/frontend/strings.h"
#include "gcc-plugin/instrument/instrument.h"
#include "gcc-plugin/instrument/unit_object.h"
#include "gcc-plugin/transform/schedule/distribution.h"
#include "gcc-plugin/transform/schedule/reschedule.h"
#include "gcc-plugin/transform/speculation/marks.h"
#include "gcc-plugin/transform/speculation/speculate.h"
#include "gcc-plugin/transform/versioning/feedback.h"
#include "gcc-plugin/transform/versioning/hints.h"

namespace tbda::plugin {
namespace {

constexpr pass_data describe_pass(opt_pass_type type, const char* name,
                                  optgroup_flags_t remarks = OPTGROUP_NONE) {
  return {type, name, remarks, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};
}

template <class Base>
class Pass : public Base {
 public:
  Pass(const pass_data& data, void (*run)()) : Base(data, g), run_(run) {}

  unsigned execute(function* /*unused*/) override {
    if (!seen_error() && !directives::is_on_trial()) run_();
    return 0;
  }

 private:
  void (*run_)();
};

void add_pass(const char* plugin, opt_pass* pass, pass_positioning_ops side, const char* next_to) {
  register_pass_info info{pass, next_to, 1, side};
  register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

/// From here on GCC would warn of the instrumented code, which the user did not write, and with
/// -Werror that would break a clean build.
void silence_warnings() {
#if BUILDING_GCC_MAJOR >= 14
  global_dc->m_inhibit_warnings = true;
#else
  global_dc->dc_inhibit_warnings = true;
#endif
}

/// The events hold addresses as 64-bit words. GCC settles its target after it has loaded plugins.
void require_64_bits(void* /*event*/, void* /*data*/) {
  if (TYPE_PRECISION(ptr_type_node) == 64) return;
  fatal_error(UNKNOWN_LOCATION,
              "TBDA works only with 64-bit programs; build without %<-m32%>, %<-mx32%> and "
              "%<-m16%>");
}

Arguments arguments;

void instrument() {
  silence_warnings();
  instrument_unit(arguments.instrumentation);
}

/// The Fortran front end has no event for plugins, so they are told when it has parsed the file.
void label_fortran_after_parsing() {
  static void (*const parse_file)() = lang_hooks.parse_file;
  lang_hooks.parse_file = [] {
    parse_file();
    cgraph_node* procedure = nullptr;
    FOR_EACH_FUNCTION(procedure) {
      if (seen_error()) return;
      lower_directives(procedure->decl);
      if (!directives::is_on_trial()) label_fortran_loops(procedure);
    }
  };
}

/// All of a unit's directives may be those of a precompiled header.
void restore_directives_after_parsing() {
  static void (*const parse_file)() = lang_hooks.parse_file;
  lang_hooks.parse_file = [] {
    parse_file();
    directives::restore_directives();
  };
}

void join_to_speculate(const char* plugin) {
  speculation::register_pragma(plugin, true);
  add_pass(plugin,
           new Pass<simple_ipa_opt_pass>(describe_pass(SIMPLE_IPA_PASS, "tbda_speculate"),
                                         speculation::speculate_unit),
           PASS_POS_INSERT_AFTER, "opt_local_passes");
}

std::optional<Evidence> evidence;

void join_to_reschedule(const char* plugin) {
  const auto run = [] {
    schedule::reschedule_unit(arguments.reschedules_all ? nullptr : &*evidence,
                              arguments.uses_threads);
  };
  const pass_data data =
      describe_pass(SIMPLE_IPA_PASS, "tbda_schedule", OPTGROUP_LOOP | OPTGROUP_VEC);
  add_pass(plugin, new Pass<simple_ipa_opt_pass>(data, run), PASS_POS_INSERT_AFTER,
           "opt_local_passes");
}

void join_to_protect_new_code(const char* plugin) {
  using FunctionPass = Pass<gimple_opt_pass>;
  add_pass(plugin,
           new FunctionPass(describe_pass(GIMPLE_PASS, "*tbda_fence"), schedule::fence_new_loops),
           PASS_POS_INSERT_BEFORE, "ldist");
  add_pass(plugin,
           new FunctionPass(describe_pass(GIMPLE_PASS, "*tbda_unfence"), schedule::remove_fences),
           PASS_POS_INSERT_AFTER, "ldist");
}

void join_to_use_profile(const char* plugin) {
  evidence = read_evidence(arguments.profile);
  const auto prepare = [] { feedback::drop_hints(*evidence); };
  add_pass(plugin, new Pass<gimple_opt_pass>(describe_pass(GIMPLE_PASS, "tbda_hints"), prepare),
           PASS_POS_INSERT_BEFORE, "cselim");
  const pass_data data = describe_pass(GIMPLE_PASS, "tbda_use", OPTGROUP_LOOP | OPTGROUP_VEC);
  const auto run = [] { feedback::use_profile(*evidence, arguments.drop_below); };
  add_pass(plugin, new Pass<gimple_opt_pass>(data, run), PASS_POS_INSERT_BEFORE, "unswitch");
}

void join_compiler(const char* plugin) {
  speculation::register_pragma(plugin, false);
  if (lang_GNU_Fortran()) label_fortran_after_parsing();
  restore_directives_after_parsing();
  const auto label = [](void* decl, void*) {
    if (seen_error()) return;
    lower_directives(static_cast<tree>(decl));
    if (!directives::is_on_trial()) label_c_loops(static_cast<tree>(decl));
  };
  register_callback(plugin, PLUGIN_PRE_GENERICIZE, label, nullptr);
  const auto define = [](void* function, void*) { note_definition(static_cast<tree>(function)); };
  register_callback(plugin, PLUGIN_PRE_GENERICIZE, define, nullptr);
  register_callback(
      plugin, PLUGIN_START_UNIT, [](void*, void*) { watch_macros(); }, nullptr);

  const auto declare = [](void* decl, void*) { note_declaration(static_cast<tree>(decl)); };
  register_callback(plugin, PLUGIN_FINISH_DECL, declare, nullptr);

  const auto include = [](void* path, void*) { expose_strings(static_cast<const char*>(path)); };
  register_callback(plugin, PLUGIN_INCLUDE_FILE, include, nullptr);

  // Otherwise `a && b` would read `b` in any case when GCC optimises.
  param_logical_op_non_short_circuit = 0;
  drop_implied_assertions();

  using FunctionPass = Pass<gimple_opt_pass>;
  using UnitPass = Pass<simple_ipa_opt_pass>;
  add_pass(plugin, new FunctionPass(describe_pass(GIMPLE_PASS, "tbda_markers"), plant_markers),
           PASS_POS_INSERT_BEFORE, "omplower");
  add_pass(plugin, new UnitPass(describe_pass(SIMPLE_IPA_PASS, "tbda"), instrument),
           PASS_POS_INSERT_BEFORE, "opt_local_passes");
  add_pass(plugin,
           new UnitPass(describe_pass(SIMPLE_IPA_PASS, "tbda_unit"), build_unit_constructor),
           PASS_POS_INSERT_AFTER, "opt_local_passes");
}

}  // namespace
}  // namespace tbda::plugin

// Called by the loader, in the right version of GCC.
__attribute__((visibility("default"))) int plugin_init(plugin_name_args* plugin,
                                                       plugin_gcc_version* /*compiler*/) {
  using namespace tbda::plugin;
  arguments = parse_arguments(*plugin);
  register_callback(plugin->base_name, PLUGIN_START_UNIT, require_64_bits, nullptr);
  const bool uses_profile = !arguments.profile.empty();
  if (uses_profile) join_to_use_profile(plugin->base_name);
  if (uses_profile || arguments.reschedules_all) join_to_protect_new_code(plugin->base_name);

  if (std::string_view(lang_hooks.name) == "GNU GIMPLE") {
    // Link-time optimisation: the code is instrumented already.
    if (!uses_profile) silence_warnings();
  } else if (arguments.speculates) {
    join_to_speculate(plugin->base_name);
  } else if (uses_profile || arguments.reschedules_all) {
    join_to_reschedule(plugin->base_name);
    speculation::register_pragma(plugin->base_name, false);
  } else {
    join_compiler(plugin->base_name);
  }
  return 0;
}
