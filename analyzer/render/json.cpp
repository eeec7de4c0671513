#include "analyzer/render/json.h"

#include <nlohmann/json.hpp>
#include <ostream>

#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

/// It changes only if a key is removed or takes another meaning.
constexpr int format_version = 1;

}  // namespace

Json::Json(double value) : text_(nlohmann::json(value).dump()) {}

Json::Json(std::string_view bytes) : text_(nlohmann::json(to_utf8(bytes)).dump()) {}

Json Json::of_text(std::string_view text) {
  Json json;
  json.text_ = text;
  return json;
}

void Json::reopen() {
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
}

Json& Json::set(std::string_view key, const Json& value) {
  reopen();
  text_.append("\"").append(key).append("\":").append(value.text_).append("}");
  return *this;
}

Json& Json::set_position(const graph::Position& position) {
  return set("file", position.file->name).set("line", position.line).set("column", position.column);
}

Json& Json::push(const Json& item) {
  reopen();
  text_.append(item.text_).append("]");
  return *this;
}

JsonDocument::JsonDocument(std::ostream& out) : out_(out) {
  out_ << "{\n  \"format\": " << format_version;
}

void JsonDocument::set(std::string_view key, const Json& value) {
  end_list();
  out_ << ",\n  \"" << key << "\": " << value.text();
}

void JsonDocument::start_list(std::string_view key) {
  end_list();
  out_ << ",\n  \"" << key << "\": [";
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
