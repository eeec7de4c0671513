// What `printf` and `scanf` do through their further arguments, as their format says (C17 7.21.6).
// Where the format is no literal, or holds what is not followed here, the call is opaque as well.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

/// Reads a format from left to right.
class Format {
 public:
  explicit Format(std::string_view text) : rest_(text) {}

  /// Moves past the next `%` that starts a conversion.
  bool find_conversion() {
    do {
      rest_.remove_prefix(std::min(rest_.find('%'), rest_.size()));
      if (!skip('%')) return false;
    } while (skip('%'));
    return true;
  }

  bool skip(char wanted) { return rest_.starts_with(wanted) && take() != '\0'; }

  std::string_view take_all(std::string_view set) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(set));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::optional<std::size_t> take_number() {
    const std::string digits(take_all("0123456789"));
    if (digits.empty()) return std::nullopt;
    return std::strtoul(digits.c_str(), nullptr, 10);
  }

  std::string_view take_length() { return take_all("hljztLq"); }

  /// 0 at the end.
  char take() {
    if (rest_.empty()) return '\0';
    return std::exchange(rest_, rest_.substr(1)).front();
  }

  /// After the `[` of a set, whose first member may be `]`.
  void skip_set() {
    skip('^');
    take();
    while (!rest_.empty() && take() != ']') continue;
  }

 private:
  std::string_view rest_;
};

bool is_one_of(char conversion, std::string_view set) {
  return set.find(conversion) != std::string_view::npos;
}

Size integer_size(std::string_view length) {
  if (length.empty()) return TYPE_SIZE_UNIT(integer_type_node);
  if (length.starts_with('h')) return length == "h" ? 2 : 1;
  return TYPE_SIZE_UNIT(length == "l" ? long_integer_type_node : long_long_integer_type_node);
}

Size real_size(std::string_view length) {
  if (length.empty()) return TYPE_SIZE_UNIT(float_type_node);
  return TYPE_SIZE_UNIT(length == "l" ? double_type_node : long_double_type_node);
}

bool has_pointer_from(CallModel& call, unsigned first) {
  for (unsigned i = first; i < call.argument_count(); ++i) {
    if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call.call(), i)))) return true;
  }
  return false;
}

/// Calls `convert(format, next)` for each conversion, which returns false if it does not know that.
template <class Convert>
void follow_format(CallModel& call, Convert convert) {
  tree type = gimple_call_fntype(call.call());
  const unsigned first = type_num_arguments(type) - (stdarg_p(type) ? 0 : 1);
  tree pointer = call[first - 1];
  call.reads_string(pointer);
  if (!has_pointer_from(call, first)) return;

  const char* text = stdarg_p(type) ? c_getstr(copied_value(pointer)) : nullptr;
  bool is_known = text != nullptr;
  unsigned next = first;
  for (Format format(is_known ? text : ""); is_known && format.find_conversion();) {
    is_known = convert(format, next);
  }
  if (!is_known) call.is_opaque();
}

}  // namespace

void describe_printed(CallModel& call) {
  follow_format(call, [&](Format& format, unsigned& next) {
    format.take_all("-+ #'0123456789");
    if (format.skip('*')) ++next;
    Size limit = -1;
    if (format.skip('.')) {
      limit = format.skip('*') ? Size(call[next++]) : Size(format.take_number().value_or(0));
    }
    const std::string_view length = format.take_length();
    const char conversion = format.take();
    if (conversion == 'm') return true;
    const unsigned argument = next++;
    if (conversion == 's' && length.empty()) {
      call.reads(call[argument], string_size(call[argument], limit));
    } else if (conversion == 'n') {
      call.writes(call[argument], integer_size(length));
    } else if (!is_one_of(conversion, "diouxXfFeEgGaAcp")) {
      return false;
    }
    return true;
  });
}

void describe_scanned(CallModel& call) {
  int assigned = 0;
  follow_format(call, [&](Format& format, unsigned& next) {
    const bool is_suppressed = format.skip('*');
    const std::optional<std::size_t> width = format.take_number();
    const std::string_view length = format.take_length();
    const char conversion = format.take();
    if (conversion == '[') format.skip_set();
    if (is_suppressed) return true;

    tree target = call[next++];
    // `%n` is reached if all before it were assigned, and does not count itself.
    if (conversion != 'n') ++assigned;
    const Size is_reached = when(call.result(), GE_EXPR, assigned);
    if (is_one_of(conversion, "diouxXn")) {
      call.writes(target, is_reached * integer_size(length));
    } else if (is_one_of(conversion, "fFeEgGaA")) {
      call.writes(target, is_reached * real_size(length));
    } else if (conversion == 'c' && length.empty()) {
      call.writes(target, is_reached * width.value_or(1));
    } else if (is_one_of(conversion, "s[") && length.empty()) {
      call.writes(target, string_size(target, is_reached * -1));
    } else {
      return false;
    }
    return true;
  });
}

}  // namespace tbda::plugin
