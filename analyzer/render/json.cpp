#include "analyzer/render/json.h"

#include <nlohmann/json.hpp>
#include <ostream>

#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

/// It changes only if a key is removed or takes another meaning.
constexpr int format_version = 1;

using Value = nlohmann::ordered_json;

/// An object that grows copies its members, with all that they hold.
constexpr std::size_t usual_members = 16;

}  // namespace

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::int64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::uint64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(double value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::string_view bytes) : value_(std::make_unique<Value>(to_utf8(bytes))) {}
Json::Json(const Json& other) : value_(std::make_unique<Value>(*other.value_)) {}
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
  value_.swap(other.value_);
  return *this;
}

Json Json::integer(std::string_view digits) {
  Json json;
  *json.value_ = Value::parse(digits, nullptr, false);
  return json.value_->is_number_integer() ? json : Json(digits);
}

Json Json::object() {
  Json json;
  *json.value_ = Value::object();
  json.value_->get_ref<Value::object_t&>().reserve(usual_members);
  return json;
}

Json Json::array() {
  Json json;
  *json.value_ = Value::array();
  return json;
}

Json& Json::set(std::string_view key, Json value) & {
  (*value_)[to_utf8(key)] = std::move(*value.value_);
  return *this;
}

Json& Json::set_position(const graph::Position& position) & {
  return set("file", position.file->name).set("line", position.line).set("column", position.column);
}

Json& Json::push(Json item) & {
  value_->push_back(std::move(*item.value_));
  return *this;
}

std::string Json::text() const { return value_->dump(); }

JsonDocument::JsonDocument(std::ostream& out) : out_(out) {
  out_ << "{\n  \"format\": " << format_version;
}

void JsonDocument::set(std::string_view key, const Json& value) {
  end_list();
  out_ << ",\n  " << Json(key).text() << ": " << value.text();
}

void JsonDocument::start_list(std::string_view key) {
  end_list();
  out_ << ",\n  " << Json(key).text() << ": [";
  items_ = 0;
}

void JsonDocument::push(const Json& item) {
  out_ << (items_.value()++ == 0 ? "\n    " : ",\n    ") << item.text();
}

void JsonDocument::finish() {
  end_list();
  out_ << "\n}\n";
}

void JsonDocument::end_list() {
  if (items_) out_ << (*items_ == 0 ? "]" : "\n  ]");
  items_.reset();
}

}  // namespace tbda::report
