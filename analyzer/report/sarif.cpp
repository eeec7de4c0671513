#include <fmt/core.h>

#include <map>
#include <ostream>

#include "analyzer/render/json.h"
#include "analyzer/report/remarks.h"

namespace tbda::report {
namespace {

constexpr const char* schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

std::string uri_of(const std::filesystem::path& path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char byte : path.string()) {
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

/// A single brace would open a placeholder.
Json message_json(std::string_view text) {
  std::string escaped;
  for (const char letter : text) escaped.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  return Json::object().set("text", escaped);
}

/// A bracket would open or close a link.
std::string without_links(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

Json rule_json(const Rule& rule) {
  return Json::object()
      .set("id", rule.id)
      .set("shortDescription", message_json(rule.description))
      .set("fullDescription", message_json(rule.explanation))
      .set("help", message_json(rule.help));
}

Json location_json(const graph::Position& at, Sources& sources) {
  const Json region = Json::object()
                          .set("startLine", std::max(at.line, 1U))
                          .set("startColumn", sources.character_at(*at.file, at.line, at.column));
  const Json artifact = Json::object().set("uri", uri_of(sources.path_of(*at.file)));
  return Json::object().set("physicalLocation",
                            Json::object().set("artifactLocation", artifact).set("region", region));
}

Json result_json(const Remark& remark, Sources& sources) {
  Json related = Json::array();
  // GitHub shows only those related locations that the message links.
  std::string text = without_links(remark.note.text);
  for (int id = 0; const Note& note : remark.related) {
    text += fmt::format("\n[{}]({})", without_links(note.text), id);
    related.push(location_json(note.position, sources)
                     .set("id", id++)
                     .set("message", message_json(note.text)));
  }
  return Json::object()
      .set("ruleId", remark.rule->id)
      .set("level", remark.rule->is_error ? "error" : "note")
      .set("message", message_json(text))
      .set("locations", Json::array().push(location_json(remark.note.position, sources)))
      .set("relatedLocations", related);
}

}  // namespace

void write_as_sarif(const std::vector<Remark>& remarks, Sources& sources, std::ostream& out) {
  std::map<std::string_view, const Rule*> used;
  for (const Remark& remark : remarks) used[remark.rule->id] = remark.rule;
  Json rules = Json::array();
  for (const auto& [id, rule] : used) rules.push(rule_json(*rule));
  const Json driver = Json::object().set("name", "TBDA").set("rules", rules);
  const auto result = [&](const Remark& remark) { return result_json(remark, sources); };
  const Json run = Json::object()
                       .set("tool", Json::object().set("driver", driver))
                       .set("columnKind", "unicodeCodePoints")
                       .set("results", Json::array(remarks, result));
  out << Json::object()
             .set("$schema", schema)
             .set("version", "2.1.0")
             .set("runs", Json::array().push(run))
             .text()
      << '\n';
}

}  // namespace tbda::report
