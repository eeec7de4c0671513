#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <ostream>

#include "analyzer/census/program_tree.h"
#include "analyzer/cli/command.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/threshold.h"
#include "analyzer/recording/binary.h"
#include "analyzer/render/json.h"
#include "analyzer/render/text.h"
#include "runtime/format/error.h"

namespace tbda::cli {
namespace {

using report::Json;

pugi::xpath_query compile(const std::string& xpath) {
  try {
    return pugi::xpath_query(xpath.c_str());
  } catch (const pugi::xpath_exception& error) {
    throw Error(fmt::format("'{}' is not an XPath 1.0 expression: {} at character {}",
                            report::printable(xpath), error.what(), error.result().offset + 1));
  }
}

/// A line for each node, and an element without its children.
void write_text(const pugi::xpath_query& query, const pugi::xml_document& tree, std::ostream& out) {
  if (query.return_type() != pugi::xpath_type_node_set) {
    out << query.evaluate_string(tree) << '\n';
    return;
  }
  pugi::xpath_node_set nodes = query.evaluate_node_set(tree);
  nodes.sort();
  for (const pugi::xpath_node& node : nodes) {
    if (node.attribute()) {
      out << node.attribute().value() << '\n';
      continue;
    }
    pugi::xml_document line;
    pugi::xml_node copy = line.append_child(node.node().name());
    for (const pugi::xml_attribute attribute : node.node().attributes())
      copy.append_copy(attribute);
    copy.print(out);
  }
}

Json node_json(const pugi::xpath_node& node) {
  if (node.attribute()) return node.attribute().value();
  Json json = Json::object().set("element", node.node().name());
  for (const pugi::xml_attribute attribute : node.node().attributes()) {
    json.set(attribute.name(), attribute.value());
  }
  return json;
}

Json result_json(const pugi::xpath_query& query, const pugi::xml_document& tree) {
  if (query.return_type() == pugi::xpath_type_string) return query.evaluate_string(tree);
  if (query.return_type() == pugi::xpath_type_boolean) return query.evaluate_boolean(tree);
  if (query.return_type() == pugi::xpath_type_number) {
    const double number = query.evaluate_number(tree);
    return std::isfinite(number) ? Json(number) : Json();
  }
  pugi::xpath_node_set nodes = query.evaluate_node_set(tree);
  nodes.sort();
  return Json::array(nodes, node_json);
}

class QueryCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Evaluate an XPath expression on the tree of `tbda report --format=xml`");
    options.argument("XPATH", xpath_, "An XPath 1.0 expression");
    options.argument("BINARY|PROFILE", input_, "What `tbda cc` built, or `tbda run` wrote");
    output_.declare(options, {"text", "json"});
    declare_threshold(options, threshold_);
    options.example("tbda query 'count(//loop[@verdict=\"parallel\"])' app.tbda");
    options.example("tbda query '//loop[variable/@class=\"reduction\"]/@line' app.tbda");
  }

  int run() override {
    // The other commands take their input first.
    std::error_code missing;
    if (std::filesystem::is_regular_file(xpath_, missing) &&
        !std::filesystem::exists(input_, missing)) {
      std::swap(xpath_, input_);
    }
    const pugi::xpath_query query = compile(xpath_);
    const format::Profile profile = recording::read_profile_or_binary(input_);
    output_.check_spares(input_, profile);
    const graph::Run run(profile);
    const pugi::xml_document tree =
        report::program_tree(analysis::Verdicts(run, threshold_), graph::Scope(run, {}));
    output_.write(input_, [&](std::ostream& out) {
      if (output_.format() == "text") return write_text(query, tree, out);
      report::JsonDocument document(out);
      document.set("result", result_json(query, tree));
      document.finish();
    });
    return done;
  }

 private:
  std::string xpath_;
  std::string input_;
  Output output_;
  double threshold_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_query_command() { return std::make_unique<QueryCommand>(); }

}  // namespace tbda::cli
