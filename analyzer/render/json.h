// Writes JSON piece by piece, since a graph can be far too large to build as a tree first.
#pragma once

#include <concepts>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "analyzer/core/program.h"

namespace tbda::report {

/// The text of one value. The default is `null`.
class Json {
 public:
  Json() = default;
  Json(bool value) : text_(value ? "true" : "false") {}
  Json(std::integral auto value) : text_(std::to_string(value)) {}
  Json(double value);
  Json(std::string_view bytes);  // in any encoding: see `to_utf8`
  Json(const std::string& bytes) : Json(std::string_view(bytes)) {}
  Json(const char* bytes) : Json(std::string_view(bytes)) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

  /// A string, or `null` for an empty one.
  static Json name(std::string_view bytes) { return bytes.empty() ? Json() : Json(bytes); }

  /// An integer of any size.
  static Json integer(std::string_view digits) { return of_text(digits); }

  static Json object() { return of_text("{}"); }
  static Json array() { return of_text("[]"); }

  template <class Range, class Render = std::identity>
  static Json array(const Range& items, Render render = {}) {
    Json result = array();
    for (const auto& item : items) result.push(render(item));
    return result;
  }

  /// Adds a member to an object. The key must need no escaping.
  Json& set(std::string_view key, const Json& value);

  /// Adds `file`, `line` and `column` to an object.
  Json& set_position(const graph::Position& position);

  /// Adds an item to an array.
  Json& push(const Json& item);

  const std::string& text() const { return text_; }

 private:
  static Json of_text(std::string_view text);

  /// Takes the closing bracket off, ready for one more entry.
  void reopen();

  std::string text_ = "null";
};

/// The outermost object of a report, with a line for each member and for each item of a list.
class JsonDocument {
 public:
  /// Starts with the `format` member.
  explicit JsonDocument(std::ostream& out);

  void set(std::string_view key, const Json& value);

  /// Starts a member that is an array of all that is pushed until the next member.
  void start_list(std::string_view key);
  void push(const Json& item);

  void finish();

 private:
  void end_list();

  std::ostream& out_;
  std::optional<std::size_t> items_;  // of the open list
};

}  // namespace tbda::report
