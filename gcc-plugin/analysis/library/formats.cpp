// What `printf` and `scanf` do through their further arguments. The runtime measures that by the
// format. Only a literal tells beforehand which arguments matter, and that all is understood.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

using abi::Dialect;
using abi::FormatArgument;

class FormattedCall {
 public:
  FormattedCall(CallModel& call, Dialect dialect)
      : c_(call),
        dialect_(dialect),
        takes_list_(!stdarg_p(gimple_call_fntype(call.call()))),
        first_(type_num_arguments(gimple_call_fntype(call.call())) - (takes_list_ ? 1 : 0)),
        format_(call[first_ - 1]) {}

  void describe() {
    c_.reads_string(format_);
    const char* literal = c_getstr(copied_value(format_));
    // This conversion reads errno.
    if (dialect_ == Dialect::print && literal != nullptr && contains(literal, "%m")) c_.is_opaque();
    if (takes_list_) return describe_list();
    std::vector<FormatArgument> known;
    const auto add = [&](const FormatArgument& argument) { known.push_back(argument); };
    const bool is_known =
        literal != nullptr && abi::FormatReader(literal).for_each_argument(dialect_, add);

    bool has_pointer = false;
    for (unsigned position = 0; first_ + position < c_.argument_count(); ++position) {
      if (!POINTER_TYPE_P(TREE_TYPE(argument(position)))) continue;
      has_pointer = true;
      for (const bool is_write : {false, true}) {
        if (literal == nullptr ||
            (position < known.size() && known[position].may_touch(dialect_, is_write))) {
          describe_argument(position, is_write);
        }
      }
    }
    if (has_pointer && !is_known) is_seen_if_understood();
  }

 private:
  tree argument(int position) const { return gimple_call_arg(c_.call(), first_ + position); }
  Size dialect() const { return static_cast<int>(dialect_); }

  void is_seen_if_understood() {
    c_.is_seen_if(measured("__tbda_is_known_format", {dialect(), format_}));
  }

  void describe_argument(int position, bool is_write) {
    tree context = dialect_ == Dialect::scan ? c_.result() : argument(position - 1);
    tree pointer = argument(position);
    const Size size = measured("__tbda_argument_size",
                               {dialect(), is_write ? 1 : 0, format_, position, pointer,
                                INTEGRAL_TYPE_P(TREE_TYPE(context)) ? context : size_zero_node});
    is_write ? c_.writes_if_any(pointer, size) : c_.reads_if_any(pointer, size);
  }

  /// glibc's `vscanf` works on a copy of the list, which therefore serves after the call too.
  void describe_list() {
    tree list = c_[first_];
    c_.reads(list, va_list_size());
    if (dialect_ == Dialect::print) c_.writes(list, va_list_size());
    tree result = dialect_ == Dialect::scan ? c_.result() : size_zero_node;
    for (const bool is_write : {false, true}) {
      c_.touches_found("__tbda_access_arguments",
                       {dialect(), is_write ? 1 : 0, format_, list, result}, is_write);
    }
    is_seen_if_understood();
  }

  CallModel& c_;
  Dialect dialect_;
  bool takes_list_;
  unsigned first_;  // of the arguments after the format
  tree format_;
};

}  // namespace

void describe_printed(CallModel& call) { FormattedCall(call, Dialect::print).describe(); }
void describe_scanned(CallModel& call) { FormattedCall(call, Dialect::scan).describe(); }

}  // namespace tbda::plugin
