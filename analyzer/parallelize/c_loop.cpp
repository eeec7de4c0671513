#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "analyzer/parallelize/c_tokens.h"
#include "analyzer/parallelize/loop_source.h"

namespace tbda::parallelize {
namespace {

bool is_among(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, token) > 0;
}

/// `for (... name = first; name relation bound; step) body`, or a range-based `for`.
struct ForStatement {
  Tokens all;
  Tokens body;
  std::string_view name = {};  // empty for a range
  Tokens first = {};
  std::string_view relation = {};  // empty unless the name comes first
  Tokens bound = {};
  int direction = 0;
};

int direction_of(std::string_view name, Tokens step) {
  std::string text;
  for (const std::string_view token : step) text += token == name ? "i" : token;
  if (is_among(text, {"i++", "++i", "i+=1", "i=i+1"})) return 1;
  return is_among(text, {"i--", "--i", "i-=1", "i=i-1"}) ? -1 : 0;
}

/// Nothing unless it has a form that OpenMP allows.
std::optional<ForStatement> parse_for(Tokens tokens) {
  const std::size_t body = skip_group(tokens, 1);
  if (token_at(tokens, 0) != "for" || token_at(tokens, 1) != "(" || body < 3) return std::nullopt;
  const Tokens all = tokens.first(skip_statement(tokens, 0));
  ForStatement loop{all, all.subspan(body)};
  std::vector<Tokens> parts;
  for (Tokens rest = tokens.subspan(2, body - 3);; rest = rest.subspan(parts.back().size() + 1)) {
    parts.push_back(rest.first(find_outside(rest, {";"})));
    if (parts.back().size() == rest.size()) break;
  }
  if (loop.body.empty()) return std::nullopt;
  if (parts.size() == 1) return loop;
  if (parts.size() != 3) return std::nullopt;

  const Tokens test = parts[1];
  const std::size_t equals = find_outside(parts[0], {"="});
  const std::size_t relation = find_outside(test, {"<", "<=", ">", ">=", "!="});
  if (equals == parts[0].size() || relation == test.size() ||
      find_outside(test, {"&&", "||", ",", "?"}) < test.size() ||
      find_outside(parts[2], {","}) < parts[2].size()) {
    return std::nullopt;
  }
  loop.name = token_at(parts[0], equals - 1);
  loop.first = parts[0].subspan(equals + 1);
  loop.direction = direction_of(loop.name, parts[2]);
  if (std::ranges::count(parts[2], loop.name) == 0 ||
      (test[relation] == "!=" && loop.direction == 0)) {
    return std::nullopt;
  }
  if (relation == 1 && test[0] == loop.name) {
    loop.relation = test[1];
    loop.bound = test.subspan(2);
  } else if (relation + 2 != test.size() || test.back() != loop.name) {
    return std::nullopt;
  }
  return loop;
}

std::string operand(Tokens tokens) {
  return tokens.size() == 1 ? spelling(tokens) : "(" + spelling(tokens) + ")";
}

class CLoop final : public LoopSource {
 public:
  using File = std::shared_ptr<const std::vector<std::string_view>>;

  CLoop(const SourceText& text, File file, const ForStatement& loop, Names changing)
      : text_(text),
        file_(std::move(file)),
        loop_(loop),
        body_(loop.body),
        changing_(std::move(changing)) {}

  Counter counter() const override { return {std::string(loop_.name), loop_.direction}; }

  void check_item(const analysis::Variable& variable) const override {
    const std::string_view name = variable.name;
    if (std::ranges::count(loop_.all, name) == 0) {
      throw Declined(fmt::format("a macro hides the use of {}", name));
    }
    for (std::size_t at = 0; at < body_.size(); ++at) {
      const bool declares = is_among(body_[at], {"static", "extern"}) &&
                            std::ranges::count(statement_at(at), name) > 0;
      if (declares || (body_[at] == "::" && token_at(body_, at + 1) == name)) {
        throw Declined(fmt::format("{} is not visible by that name before the loop", name));
      }
    }
    for (const std::size_t at : mentions(name)) {
      if (variable.update && is_among(token_at(body_, skip_subscripts(at)), {".", "->"})) {
        throw Declined(fmt::format("OpenMP has no reduction for the structure {}", name));
      }
    }
  }

  std::string step_of(std::string_view name) const override {
    std::vector<std::string> steps;
    for (const std::size_t at : mentions(name)) {
      const std::string_view before = token_at(body_, at - 1);
      const std::string_view after = token_at(body_, at + 1);
      if (before == "++" || after == "++") steps.emplace_back("1");
      if (before == "--" || after == "--") steps.emplace_back("-1");
      if (!is_among(after, {"+=", "-=", "="}) || before == "*") continue;
      const Tokens statement = statement_at(at);
      const std::size_t skipped = after == "=" ? 4 : 2;
      const bool adds =
          after != "=" || (token_at(statement, 2) == name && token_at(statement, 3) == "+");
      if (!adds || statement.size() < skipped + 2) continue;
      const Tokens amount = statement.subspan(skipped, statement.size() - skipped - 1);
      steps.push_back(is_fixed(amount) ? (after == "-=" ? "-" : "") + operand(amount) : "");
    }
    if (steps.size() == 1 && !steps[0].empty()) return steps[0];
    throw Declined(fmt::format("the step of {} is not plain to see", name));
  }

  std::string section_of(std::string_view name) const override {
    std::set<std::string> sections;
    for (const std::size_t at : mentions(name)) sections.insert(section_at(at));
    return sections.size() == 1 && !sections.contains("") ? std::string(name) + *sections.begin()
                                                          : "";
  }

  std::vector<Insertion> atomic_updates(std::string_view name) const override {
    std::vector<Insertion> insertions;
    for (const std::size_t at : mentions(name)) {
      const std::size_t start = is_among(token_at(body_, at - 1), {"++", "--"}) ? at - 1 : at;
      const std::size_t end = skip_subscripts(at);
      const std::string_view next = token_at(body_, end);
      const bool is_step = token_at(body_, start < at ? end : end + 1) == ";" &&
                           (start < at || is_among(next, {"++", "--"}));
      const bool is_update = is_step || is_among(next, {"+=", "-=", "*=", "&=", "|=", "^="});
      if (!is_update || !is_among(token_at(body_, start - 1), {"", ";", "{", "}", ")", "else"})) {
        throw Declined(
            fmt::format("the reduction through {} has no known extent, and is not atomic "
                        "as written",
                        name));
      }
      insertions.push_back(pragma_before(body_[start], {"atomic"}));
    }
    return insertions;
  }

  std::unique_ptr<LoopSource> only_inner() const override {
    const Tokens inside = has_braces() ? body_.subspan(1, body_.size() - 2) : body_;
    const std::optional<ForStatement> inner = parse_for(inside);
    if (!inner || inner->all.size() != inside.size() || !has_fixed_bounds(*inner)) return nullptr;
    return std::make_unique<CLoop>(text_, file_, *inner, changing_);
  }

  Insertion before_loop(const Words& directive, std::string_view comment) const override {
    Words words = directive;
    words.push_back(fmt::format("/* {} */", comment));
    return pragma_before(loop_.all[0], words);
  }

  std::vector<Insertion> around_body(const Words& first, const Words& last) const override {
    if (std::ranges::count(body_, "continue") + std::ranges::count(body_, "goto") > 0) {
      throw Declined("a jump could skip the end of its body");
    }
    const std::size_t begin = offset_of(body_.front());
    const std::size_t end = offset_of(body_.back()) + body_.back().size();
    const std::string outer = text_.indent_at(offset_of(loop_.all[0]));
    const std::string inner = text_.indent_at(offset_of(token_at(body_, has_braces() ? 1 : 0)));
    if (has_braces()) {
      return {text_.lines_after(begin + 1, {pragma(inner, first)}),
              text_.lines_before(end - 1, {pragma(inner, last)})};
    }
    return {text_.lines_before(begin, {outer + "{", pragma(inner, first)}),
            text_.lines_after(end, {pragma(inner, last), outer + "}"})};
  }

 private:
  static std::string pragma(std::string_view indent, const Words& words) {
    return fmt::format("{}#pragma omp {}", indent, fmt::join(words, " "));
  }
  Insertion pragma_before(std::string_view token, const Words& words) const {
    return text_.lines_before(offset_of(token), {pragma(text_.indent_at(offset_of(token)), words)});
  }

  std::size_t offset_of(std::string_view token) const {
    return token.data() - text_.bytes().data();
  }
  bool has_braces() const { return body_.size() > 1 && body_.front() == "{"; }
  Tokens statement_at(std::size_t at) const {
    return body_.first(skip_statement(body_, at)).subspan(at);
  }

  std::vector<std::size_t> mentions(std::string_view name) const {
    std::vector<std::size_t> all;
    for (std::size_t at = 0; at < body_.size(); ++at) {
      if (body_[at] == name && !is_among(token_at(body_, at - 1), {".", "->"})) all.push_back(at);
    }
    return all;
  }

  std::size_t skip_subscripts(std::size_t name) const {
    std::size_t at = name + 1;
    while (token_at(body_, at) == "[") at = skip_group(body_, at);
    return at;
  }

  /// Whether it has one value throughout the loop, and is safe to evaluate before it.
  bool is_fixed(Tokens expression) const {
    for (std::size_t at = 0; at < expression.size(); ++at) {
      const std::string_view token = expression[at];
      const bool is_call = is_identifier(token) && token_at(expression, at + 1) == "(";
      if (is_call || changing_.contains(token) ||
          is_among(token, {"[", "->", "++", "--", "=", ","})) {
        return false;
      }
    }
    return !expression.empty();
  }

  bool has_fixed_bounds(const ForStatement& loop) const {
    return is_fixed(loop.first) && is_fixed(loop.bound);
  }

  std::string section_at(std::size_t mention) const {
    const std::size_t end = skip_subscripts(mention);
    if (is_among(token_at(body_, end), {".", "->"})) return "";
    if (end == mention + 1) return token_at(body_, mention - 1) == "*" ? "[0:1]" : "";
    if (end != skip_group(body_, mention + 1) || end < mention + 3) return "";
    const Tokens subscript = body_.subspan(mention + 2, end - mention - 3);
    if (is_fixed(subscript)) return fmt::format("[{}:1]", operand(subscript));
    for (std::size_t at = mention; subscript.size() == 1 && at-- > 0;) {
      const std::optional<ForStatement> loop = parse_for(body_.subspan(at));
      if (!loop || loop->name != subscript[0] || at + loop->all.size() <= mention) continue;
      if (!has_fixed_bounds(*loop) || !loop->relation.starts_with('<')) return "";
      std::string length = operand(loop->bound);
      if (spelling(loop->first) != "0") length += " - " + operand(loop->first);
      if (loop->relation == "<=") length += " + 1";
      // GCC's code for a reduction does not stop on an empty section.
      if (length.find_first_not_of("0123456789") != std::string::npos) {
        length = fmt::format("({0} > 0 ? {0} : 1)", length);
      }
      return fmt::format("[{}:{}]", operand(loop->first), length);
    }
    return "";
  }

  const SourceText& text_;
  File file_;  // which the spans point into
  ForStatement loop_;
  Tokens body_;
  Names changing_;
};

bool is_pragma(std::string_view token, std::string_view kind) {
  if (!token.starts_with('#')) return false;
  const std::vector<std::string_view> words = tokenize(token.substr(1));
  return token_at(words, 0) == "pragma" && token_at(words, 1) == kind;
}

/// The tokens from the loop's keyword to the end of the file.
Tokens find_loop(const SourceText& text, Tokens file, const graph::Position& position) {
  const char* start = text.bytes().data() + text.offset_of(position.line, position.column);
  const std::size_t at =
      std::ranges::lower_bound(file, start, {}, [](auto token) { return token.data(); }) -
      file.begin();
  if (!is_among(token_at(file, at), {"for", "while"}) || file[at].data() != start) {
    throw Declined("a macro makes it");
  }
  const auto is_threaded = [](std::string_view token) {
    return is_pragma(token, "omp") || is_pragma(token, "tbda");
  };
  const std::string_view before = token_at(file, at - 1);
  if (is_threaded(before) || is_pragma(before, "GCC") ||
      std::ranges::any_of(file.first(skip_statement(file, at)).subspan(at), is_threaded)) {
    throw Declined("it has a directive already");
  }
  return file.subspan(at);
}

}  // namespace

Insertion before_c_loop(const SourceText& text, const graph::Position& position,
                        const std::string& line) {
  const std::size_t offset =
      find_loop(text, tokenize(text.bytes()), position).front().data() - text.bytes().data();
  return text.lines_before(offset, {text.indent_at(offset) + line});
}

std::unique_ptr<LoopSource> read_c_loop(const SourceText& text, const graph::Position& position,
                                        Names changing) {
  const auto file = std::make_shared<const std::vector<std::string_view>>(tokenize(text.bytes()));
  const std::optional<ForStatement> loop = parse_for(find_loop(text, *file, position));
  if (!loop) throw Declined("its header is not in OpenMP's canonical form");
  if (std::ranges::count(loop->body, "throw") > 0) throw Declined("an exception could leave it");
  return std::make_unique<CLoop>(text, file, *loop, std::move(changing));
}

}  // namespace tbda::parallelize
