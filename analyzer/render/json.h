// JSON values, and a document that is written one value at a time, since a graph can be far too
// large to build as a tree first.
#pragma once

#include <concepts>
#include <functional>
#include <iosfwd>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "analyzer/core/program.h"

namespace tbda::report {

/// One value of nlohmann's library, whose header is too slow to compile with every report. The
/// default is `null`.
class Json {
 public:
  Json();
  Json(bool value);
  Json(std::int64_t value);
  Json(std::uint64_t value);
  template <std::integral T>
  Json(T value)
      : Json(std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{value}) {}
  Json(double value);
  Json(std::string_view bytes);  // in any encoding: see `to_utf8`
  Json(const std::string& bytes) : Json(std::string_view(bytes)) {}
  Json(const char* bytes) : Json(std::string_view(bytes)) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  /// A string, or `null` for an empty one.
  static Json name(std::string_view bytes) { return bytes.empty() ? Json() : Json(bytes); }

  /// A number if it fits 64 bits. A larger one stays a string, since a number would be rounded.
  static Json integer(std::string_view digits);

  static Json object();
  static Json array();

  template <class Range, class Render = std::identity>
  static Json array(const Range& items, Render render = {}) {
    Json result = array();
    for (const auto& item : items) result.push(render(item));
    return result;
  }

  /// Adds a member to an object, after those that it has.
  Json& set(std::string_view key, Json value) &;

  /// Adds `file`, `line` and `column` to an object.
  Json& set_position(const graph::Position& position) &;

  /// Adds an item to an array.
  Json& push(Json item) &;

  // The same for a temporary, which is then passed on without a copy.
  Json set(std::string_view key, Json value) && { return std::move(set(key, std::move(value))); }
  Json set_position(const graph::Position& at) && { return std::move(set_position(at)); }
  Json push(Json item) && { return std::move(push(std::move(item))); }

  std::string text() const;

 private:
  std::unique_ptr<nlohmann::ordered_json> value_;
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
