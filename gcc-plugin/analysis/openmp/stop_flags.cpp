#include "gcc-plugin/analysis/openmp/stop_flags.h"

#include "gcc-plugin/analysis/openmp/candidate.h"
#include "gcc-plugin/analysis/openmp/option.h"
#include "gcc-plugin/frontend/macros.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {

std::vector<std::string> gathering_of_flags(gimple* stop) {
  const bool has_blocks =
      arguments_of_option("-std=f95").empty() && arguments_of_option("-std=f2003").empty();
  if (!is_main_program() || !text::contains(callee_name(stop), "stop") || !has_blocks ||
      has_own_directives() || !arguments_of_option("-ffpe-summary=none").empty() ||
      !macro_among(gimple_location(stop),
                   {"block", "use", "intrinsic", "transfer(", "type(", "logical(", "false", "or",
                    "parallel", "reduction(", "call", "ieee_exceptions", "ieee_flag_type",
                    "ieee_all", "ieee_invalid", "ieee_get_flag(", "ieee_set_flag("})
           .empty())
    return {};
  // libgomp keeps its threads, and each its flags. 2 is gfortran's flag for a denormal operand.
  // The lines suit both source forms.
  return {"! tbda: STOP notes the floating-point flags, so it needs all threads'",
          "!$    block",
          "!$    use, intrinsic :: ieee_exceptions",
          "!$    intrinsic transfer",
          "!$    type(ieee_flag_type) tbda_flags(6)",
          "!$    logical(4) tbda_raised(6)",
          "!$    tbda_flags = [ieee_all, transfer(2, ieee_invalid)]",
          "!$    tbda_raised = .false.",
          "!$omp parallel reduction(.or.: tbda_raised)",
          "!$    call ieee_get_flag(tbda_flags, tbda_raised)",
          "!$omp end parallel",
          "!$    call ieee_set_flag(tbda_flags, tbda_raised)",
          "!$    end block"};
}

bool is_gathering_flags(gimple* statement) {
  const expanded_location at = expand_location(gimple_location(statement));
  return lang_GNU_Fortran() &&
         text::contains(SourceText::of(at.file).file().line(at.line), "tbda_raised");
}

}  // namespace tbda::plugin::openmp
