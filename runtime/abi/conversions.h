// What a format of `printf` or `scanf` does with the arguments after it (C17 7.21.6). The plugin
// reads the formats that are literals, and the runtime all of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace tbda::abi {

enum class Dialect : std::uint8_t { print, scan };

struct FormatArgument {
  /// The first three are values. The others point to a string, or to an object that is written.
  enum class Kind : std::uint8_t { word, real, long_real, string, object };

  Kind kind = Kind::word;
  std::size_t size = SIZE_MAX;          // of an object, or the most that is printed of a string
  bool is_limited_by_previous = false;  // as in `%.*s`
  int least_result = 0;                 // of a `scanf` that has assigned it
  bool is_doubtful = false;             // at just that result it may still hold its old bytes

  bool may_touch(Dialect dialect, bool is_write) const {
    if (dialect == Dialect::scan) return is_write || is_doubtful;
    return kind == (is_write ? Kind::object : Kind::string);
  }
};

/// Reads a format from left to right.
class FormatReader {
 public:
  explicit FormatReader(std::string_view text) : rest_(text) {}

  /// Visits the arguments in their order. False if it had to stop at a conversion that it does not
  /// understand, such as one of wide strings or with a numbered argument.
  template <class Visit>
  bool for_each_argument(Dialect dialect, Visit visit) {
    while (find_conversion()) {
      if (!(dialect == Dialect::print ? read_printed(visit) : read_scanned(visit))) return false;
    }
    return true;
  }

 private:
  using Kind = FormatArgument::Kind;

  template <class Visit>
  bool read_printed(Visit& visit) {
    take_all("-+ #'0123456789");
    if (skip('*')) visit(FormatArgument{});
    FormatArgument argument;
    if (skip('.')) {
      argument.is_limited_by_previous = skip('*');
      if (argument.is_limited_by_previous) visit(FormatArgument{});
      argument.size = take_number().value_or(0);
    }
    const std::string_view length = take_length();
    const char conversion = take();
    if (conversion == 'm') return true;
    if (conversion == 's' && length.empty()) {
      argument.kind = Kind::string;
    } else if (conversion == 'n') {
      argument = {Kind::object, integer_size(length)};
    } else if (is_one_of(conversion, reals)) {
      argument.kind = real_size(length) > sizeof(double) ? Kind::long_real : Kind::real;
    } else if (!is_one_of(conversion, "diouxXcp")) {
      return false;
    }
    visit(argument);
    return true;
  }

  template <class Visit>
  bool read_scanned(Visit& visit) {
    const bool is_suppressed = skip('*');
    const std::optional<std::size_t> width = take_number();
    const std::string_view length = take_length();
    const char conversion = take();
    if (conversion == '[') skip_set();
    if (is_suppressed) {
      may_have_failed_ = true;
      return true;
    }

    FormatArgument argument{Kind::object};
    // Before C99, glibc took `%as` for a request to allocate the string.
    const bool allocates = conversion == 'a' && !rest_.empty() && is_one_of(rest_.front(), "sS[");
    if (is_one_of(conversion, "diouxXn")) {
      argument.size = integer_size(length);
    } else if (is_one_of(conversion, reals) && !allocates) {
      argument.size = real_size(length);
    } else if (conversion == 'c' && length.empty()) {
      argument.size = width.value_or(1);
      argument.is_doubtful = argument.size > 1;  // it succeeds with fewer at the end of the input
    } else if (is_one_of(conversion, "s[") && length.empty()) {
      argument.kind = Kind::string;
    } else {
      return false;
    }
    if (conversion == 'n') {
      argument.is_doubtful = may_have_failed_;
    } else {
      ++assigned_;
      may_have_failed_ = false;
    }
    argument.least_result = assigned_;
    visit(argument);
    return true;
  }

  /// Moves past the next `%` that starts a conversion.
  bool find_conversion() {
    while (!rest_.empty()) {
      const char c = take();
      if (c == '%' && !skip('%')) return true;
      may_have_failed_ |= !is_one_of(c, " \t\n\v\f\r");
    }
    return false;
  }

  /// 0 at the end.
  char take() { return rest_.empty() ? '\0' : std::exchange(rest_, rest_.substr(1)).front(); }

  bool skip(char wanted) { return rest_.starts_with(wanted) && take() != '\0'; }

  std::string_view take_all(std::string_view set) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(set));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::optional<std::size_t> take_number() {
    std::optional<std::size_t> number;
    for (const char digit : take_all("0123456789")) number = number.value_or(0) * 10 + digit - '0';
    return number;
  }

  std::string_view take_length() { return take_all("hljztLq"); }

  /// After the `[` of a set, whose first member may be `]`.
  void skip_set() {
    skip('^');
    take();
    while (!rest_.empty() && take() != ']') continue;
  }

  static bool is_one_of(char c, std::string_view set) { return set.find(c) != set.npos; }

  static std::size_t integer_size(std::string_view length) {
    if (length.empty()) return sizeof(int);
    if (length.starts_with('h')) return length == "h" ? sizeof(short) : sizeof(char);
    return sizeof(long long);
  }

  static std::size_t real_size(std::string_view length) {
    if (length == "L" || length == "ll" || length == "q") return sizeof(long double);
    return length.empty() || length.starts_with('h') ? sizeof(float) : sizeof(double);
  }

  static constexpr std::string_view reals = "fFeEgGaA";

  std::string_view rest_;
  int assigned_ = 0;
  bool may_have_failed_ = false;  // since the last assignment, in a way that no result shows
};

}  // namespace tbda::abi
