#include "gcc-plugin/frontend/text/c_header.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace tbda::plugin::text {
namespace {

/// As `1e6` is. The operators cannot make a fraction of such numbers.
bool is_whole_real_constant(Tokens tokens) {
  const auto keeps_whole = [](std::string_view token) {
    if (!is_number_token(token)) return is_among(token, {"(", ")", "+", "-", "*"});
    const std::string text(token);
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    return *end == '\0' && value == std::floor(value);
  };
  return std::ranges::any_of(tokens, is_real_literal) && std::ranges::all_of(tokens, keeps_whole);
}

/// The variable of `k++`, `--k`, `k += 3` or `k = k + 3`, if nothing else is set or called.
std::string_view stepped_variable(Tokens step) {
  if (step.size() == 2 && holds_any(step, {"++", "--"})) {
    const std::string_view name = step[is_among(step[0], {"++", "--"}) ? 1 : 0];
    return is_name_token(name) ? name : "";
  }
  if (step.size() < 3 || !is_name_token(step[0]) || !is_among(step[1], {"+=", "-=", "="}))
    return "";
  const Tokens amount = step.subspan(2);
  const auto is_call = [](auto left, auto right) { return is_name_token(left) && right == "("; };
  const auto is_plain = [](std::string_view token) {
    return is_name_token(token) || is_number_token(token) ||
           is_among(token, {"(", ")", "[", "]", "+", "-", "*", "/", ".", "->"});
  };
  return std::ranges::all_of(amount, is_plain) &&
                 std::ranges::adjacent_find(amount, is_call) == amount.end()
             ? step[0]
             : "";
}

class Respeller {
 public:
  Respeller(const SourceFile& file, Tokens loop, const LoopClues& clues)
      : file_(file),
        clues_(clues),
        counter_(clues.counter),
        head_(loop.first(skip_group(loop, 1))),
        body_(loop.subspan(head_.size())) {}

  std::optional<Respelling> respell() && {
    const bool is_while = head_.front() == "while";
    const std::vector<Tokens> parts = split_at(header_of(head_), ";");
    if (parts.size() != (is_while ? 1 : 3) || has_preprocessor_line(head_)) return std::nullopt;
    // With its brace, so that no line has to be split.
    const bool has_braces = body_.front() == "{";
    result_.note.dropped.push_back(stretch_of({head_.data(), head_.size() + (has_braces ? 1 : 0)}));

    const Tokens test = parts[is_while ? 0 : 1];
    const std::string step = is_while ? step_from_body() : step_among(parts[2]);
    const std::string first = first_from(is_while ? Tokens() : parts[0]);
    if (test.size() < 3 || step.empty() || first.empty()) return std::nullopt;
    result_.header = first + "; " + test_from(test) + "; " + step;
    format::NewHeader& note = result_.note;
    note.lines = {"for (" + result_.header + ")" +
                  (has_braces || result_.changes.moves_steps ? " {" : "")};
    // The body's own variables must not hide those of the steps.
    if (result_.changes.moves_steps && has_braces) note.lines.emplace_back("{");
    if (result_.changes.moves_steps) note.closing.emplace_back("}");
    return std::move(result_);
  }

 private:
  static bool has_preprocessor_line(Tokens tokens) {
    return std::ranges::any_of(tokens, [](auto token) { return token.starts_with('#'); });
  }

  static std::string text_of(Tokens tokens) {
    return {tokens.front().data(), tokens.back().data() + tokens.back().size()};
  }

  format::Stretch stretch_of(Tokens tokens) const {
    const std::size_t begin = tokens.front().data() - file_.bytes().data();
    return {file_.position_of(begin), file_.position_of(begin + text_of(tokens).size())};
  }

  std::vector<std::string_view> expanded(Tokens tokens) const {
    return expand_macros(tokens, clues_.macros);
  }

  std::string first_from(Tokens part) {
    const std::vector<std::string_view> plain = expanded(part);
    if (sets_only(plain, counter_)) return text_of(part);
    // No pointer may lead to a counter that the header declares.
    if (holds_any(plain, {"&"})) return "";
    result_.changes.moves_first_part = true;
    if (!part.empty()) {
      result_.first_part = stretch_of(part);
      result_.note.setup.push_back(text_of(part) + ";");
    }
    for (const Tokens item : split_at(part, ",")) {
      if (item.size() >= 3 && item.last(3)[0] == counter_ && item.last(3)[1] == "=" &&
          is_number_token(item.back()) && std::ranges::count(plain, counter_) == 1 &&
          std::ranges::equal(plain, part) && count_uses(item, counter_) == 1 &&
          !holds_any(plain, {"?", "&&", "||", "and", "or"}) && !holds_any(item, {"*"}))
        return text_of(item.last(3));
    }
    // OpenMP does not let the counter's first value name it.
    result_.note.setup.push_back("__typeof__(" + counter_ + ") tbda_first = " + counter_ + ";");
    return counter_ + " = tbda_first";
  }

  std::string test_from(Tokens test) {
    const Tokens limit = test.subspan(2);
    result_.changes.casts_limit = test[0] == counter_ && is_whole_real_constant(expanded(limit));
    return result_.changes.casts_limit ? text_of(test.first(2)) + " (long)(" + text_of(limit) + ")"
                                       : text_of(test);
  }

  /// The others go behind the body, where they run before the counter's step.
  std::string step_among(Tokens part) {
    const std::vector<Tokens> steps = split_at(part, ",");
    if (steps.size() == 1) return part.empty() ? "" : text_of(part);
    if (holds_any(expanded(body_), {"continue"})) return "";
    std::string own;
    for (const Tokens step : steps) {
      const std::vector<std::string_view> plain = expanded(step);
      const std::string_view variable = stepped_variable(plain);
      if (variable == counter_ && own.empty()) {
        own = text_of(step);
      } else if (variable.empty() || count_uses(plain, counter_) > 0) {
        return "";
      } else {
        result_.note.closing.push_back("  " + text_of(step) + ";");
      }
    }
    result_.changes.moves_steps = true;
    return own;
  }

  /// The last statement of the body that names the counter.
  std::string step_from_body() {
    const std::vector<std::string_view> body = expanded(body_);
    if (body_.front() != "{" || has_preprocessor_line(body_) || holds_any(body, {"continue"}))
      return "";
    Tokens last;
    for (std::size_t at = 1, end = 0; at + 1 < body_.size(); at = end) {
      end = skip_statement(body_, at);
      if (end <= at) return "";
      const Tokens statement = body_.subspan(at, end - at);
      if (count_uses(expanded(statement), counter_) > 0) last = statement;
    }
    if (last.empty() || last.back() != ";") return "";
    const Tokens step = last.first(last.size() - 1);
    const std::vector<std::string_view> plain = expanded(step);
    // What the body names elsewhere it may declare.
    const auto may_be_local = [&](std::string_view token) {
      return is_name_token(token) && token != counter_ &&
             std::ranges::count(body, token) != std::ranges::count(plain, token);
    };
    if (stepped_variable(plain) != counter_ || std::ranges::any_of(plain, may_be_local)) return "";
    result_.note.dropped.push_back(stretch_of(last));
    return text_of(step);
  }

  const SourceFile& file_;
  const LoopClues& clues_;
  const std::string& counter_;
  Tokens head_;  // from the keyword through the parentheses
  Tokens body_;
  Respelling result_;
};

}  // namespace

bool sets_only(Tokens part, std::string_view counter) {
  const std::size_t equals = find_outside(part, {"="});
  return equals < part.size() && token_at(part, equals - 1) == counter &&
         token_at(part, equals + 1) != "{" &&
         !holds_any(part.first(equals), {"&", "(", "[", ","}) &&
         !has_outside_brackets(part.subspan(equals + 1), {",", "="}) &&
         count_uses(part, counter) == 1;
}

std::optional<Respelling> respell_header(const SourceFile& file, Tokens loop,
                                         const LoopClues& clues) {
  return Respeller(file, loop, clues).respell();
}

}  // namespace tbda::plugin::text
