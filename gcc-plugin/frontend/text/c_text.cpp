#include "gcc-plugin/frontend/text/c_text.h"

#include <algorithm>

#include "gcc-plugin/frontend/text/c_header.h"
#include "gcc-plugin/frontend/text/mentions.h"

namespace tbda::plugin::text {
namespace {

/// The words of a preprocessor line, and none of any other token.
std::vector<std::string_view> directive_words(std::string_view token) {
  return tokenize(token.starts_with('#') ? token.substr(1) : "");
}

/// Whether it means something to a build with OpenMP that it did not mean to this one.
bool is_for_openmp(std::string_view token) {
  const std::vector<std::string_view> words = directive_words(token);
  return token == "_Pragma" || holds_any(words, {"_OPENMP"}) ||
         (token_at(words, 0) == "pragma" && is_among(token_at(words, 1), {"omp", "tbda"}));
}

bool must_precede_loop(std::string_view token) {
  const std::vector<std::string_view> words = directive_words(token);
  return token_at(words, 0) == "pragma" &&
         (is_among(token_at(words, 1), {"omp", "tbda", "acc"}) ||
          (token_at(words, 1) == "GCC" && holds_any(words, {"ivdep", "unroll", "novector"})));
}

/// Whether the preprocessor would make the same of the tokens a second time.
bool can_repeat(Tokens tokens) {
  int open_conditions = 0;
  for (const std::string_view token : tokens) {
    const std::string_view word = token_at(directive_words(token), 0);
    if (word.starts_with("if")) ++open_conditions;
    if (word.empty() || word == "pragma") continue;
    if (open_conditions == 0 || is_among(word, {"define", "undef", "include"})) return false;
    if (word == "endif") --open_conditions;
  }
  return open_conditions == 0 && !holds_any(tokens, {"__COUNTER__"});
}

/// Whether a real number is an operand, rather than a subscript, an argument or what a cast makes
/// whole.
bool has_real_operand(Tokens tokens, const LoopClues& clues) {
  const auto is_real = [&](std::string_view token) {
    return is_real_literal(token) || is_among(token, {"double", "float"}) || clues.is_real(token);
  };
  for (std::size_t at = 0; at < tokens.size();) {
    const std::size_t end = skip_group(tokens, at);
    const Tokens inside = tokens.first(end).subspan(at + 1).first(std::max(end, at + 2) - at - 2);
    const std::string_view next = token_at(tokens, end);
    // In C a fraction may open with its point.
    if (is_real(tokens[at]) || (tokens[at] == "." && !is_name_token(next))) return true;
    const bool is_grouping = tokens[at] == "(" && !is_name_token(token_at(tokens, at - 1));
    if (is_grouping && has_real_operand(inside, clues)) return true;
    const bool is_cast = is_grouping && std::ranges::all_of(inside, is_name_token) &&
                         (next == "(" || is_name_token(next) || is_real_literal(next));
    at = is_cast ? skip_group(tokens, end) : end;
  }
  return false;
}

/// Whether a jump may lie in code that the parser drops: `if constexpr`, or `0 && ({ ... })`.
bool may_hide_jump(Tokens body) {
  const auto opens_statements = [](auto left, auto right) { return left == "(" && right == "{"; };
  return holds_any(body, {"return", "break", "goto"}) &&
         (holds_any(body, {"constexpr", "consteval"}) ||
          std::ranges::adjacent_find(body, opens_statements) != body.end());
}

/// Whether no attribute, no other statement and no control of one comes with the expression.
bool is_one_expression(Tokens statement) {
  return !is_among(token_at(statement, 0), {"[", "__attribute__"}) &&
         find_outside(statement, {";", "{", "for", "while", "do", "if", "else", "switch",
                                  "_Pragma"}) == statement.size() - 1;
}

/// `header` is what stands between the parentheses.
bool is_spelled_canonically(Tokens header, std::string_view counter) {
  const std::vector<Tokens> parts = split_at(header, ";");
  if (counter.empty()) {
    const Tokens declaration = header.first(find_outside(header, {":"}));
    return parts.size() == 1 && declaration.size() < header.size() &&
           !holds_any(declaration, {"["});
  }
  if (parts.size() != 3) return false;
  const Tokens test = parts[1];
  const Tokens step = parts[2];
  const Words relations{"<", "<=", ">", ">=", "!="};
  const bool compares = (token_at(test, 0) == counter && is_among(token_at(test, 1), relations)) ||
                        (token_at(test, test.size() - 1) == counter &&
                         is_among(token_at(test, test.size() - 2), relations));
  const bool steps =
      (step.size() == 2 && holds_any(step, {counter}) && holds_any(step, {"++", "--"})) ||
      (token_at(step, 0) == counter && is_among(token_at(step, 1), {"+=", "-="})) ||
      (token_at(step, 0) == counter && token_at(step, 1) == "=" &&
       ((token_at(step, 2) == counter && is_among(token_at(step, 3), {"+", "-"})) ||
        (step.size() == 5 && step[3] == "+" && step[4] == counter)));
  const Words looser{"&&", "||", "and", "or", "?", ",", "==", "&", "|", "^"};
  // GCC looks for the counter in the bounds before it folds them.
  const bool is_invariant = count_uses(test, counter) == 1 &&
                            count_uses(step, counter) == (token_at(step, 1) == "=" ? 2 : 1);
  // In a bound, `<` and `>` may only be the brackets of a template.
  const Tokens bound = !compares            ? test
                       : test[0] == counter ? test.subspan(2)
                                            : test.first(test.size() - 2);
  const bool compares_once = split_at(bound, "<").size() == split_at(bound, ">").size() &&
                             !has_outside_brackets(bound, {"<=", ">=", "!="});
  return sets_only(parts[0], counter) && compares && compares_once && steps && is_invariant &&
         !has_outside_brackets(test, looser) && !has_outside_brackets(step, looser);
}

constexpr const char* header_refused = "its header is not in OpenMP's canonical form";

std::string objection_to_header(Tokens header, const LoopClues& clues) {
  if (!is_spelled_canonically(header, clues.counter)) return header_refused;
  return !clues.counter.empty() && has_real_operand(split_at(header, ";")[1], clues) ? real_limit
                                                                                     : "";
}

/// Whether a word that the old text lacks is a macro.
bool adds_macro(const format::NewHeader& header, Tokens loop, const Macros& macros) {
  const auto is_new_macro = [&](std::string_view token) {
    return is_name_token(token) && macros(token) != nullptr && !holds_any(loop, {token});
  };
  const auto has_one = [&](const std::string& line) {
    return std::ranges::any_of(tokenize(line), is_new_macro);
  };
  return std::ranges::any_of(header.setup, has_one) || std::ranges::any_of(header.lines, has_one);
}

/// Whether it has only names, members, subscripts and calls, behind any number of `*`. No more can
/// follow `atomic` in g++, or stand in a window's `&( )`.
bool is_plain_target(Tokens target) {
  const auto is_operand = [&](std::size_t at) {
    return is_name_token(target[at]) || is_among(target[at], {"(", "["});
  };
  std::size_t at = 0;
  while (token_at(target, at) == "*") ++at;
  if (token_at(target, at) == "(") {  // only a `*` may have a cast, as in `*(long *)&cell`
    const std::size_t next = skip_group(target, at);
    if (at == 0 && token_at(target, next) == "(") return false;
    if (at > 0 && token_at(target, next) == "&") at = next + 1;
    if (at > 0 && at < next && is_name_token(token_at(target, next))) at = next;
  }
  int open_templates = 0;
  for (bool follows_operand = false; at < target.size(); at = skip_group(target, at)) {
    open_templates +=
        (target[at] == "<" ? 1 : 0) - (target[at] == ">" ? 1 : 0) - (target[at] == ">>" ? 2 : 0);
    const bool fits = is_name_token(target[at])
                          ? !follows_operand && target[at] != "return"
                          : is_operand(at) || is_among(target[at], {".", "->", "::", ">", ">>"});
    if (open_templates < 0 || (open_templates == 0 && !fits)) return false;
    follows_operand = is_operand(at);
  }
  return !target.empty() && open_templates == 0;
}

/// g++ makes two updates of `(c ? x : y) += 1`, and a patch could not tell them apart.
bool is_choice(Tokens target) {
  return holds_any(target, {"?"}) && (target[0] == "(" || target[0].ends_with("_cast"));
}

}  // namespace

std::size_t CText::token_index(TextPosition position) const {
  const char* start = file_.bytes().data() + file_.offset_of(position);
  const auto found =
      std::ranges::lower_bound(tokens_, start, {}, [](auto token) { return token.data(); });
  return found != tokens_.end() && found->data() == start ? found - tokens_.begin()
                                                          : tokens_.size();
}

TextPosition CText::start_of(std::size_t token) const {
  return file_.position_of(tokens_[token].data() - file_.bytes().data());
}

TextPosition CText::end_of(std::size_t token) const {
  return file_.position_of(tokens_[token].data() + tokens_[token].size() - file_.bytes().data());
}

std::size_t CText::previous(std::size_t token) const {
  while (token-- > 0) {
    if (!tokens_[token].starts_with('#')) return token;
  }
  return tokens_.size();
}

std::size_t CText::opening_of(std::size_t closing) const {
  int depth = 0;
  for (std::size_t at = closing + 1; at-- > 0;) {
    if (is_among(tokens_[at], {")", "]"})) ++depth;
    if (is_among(tokens_[at], {"(", "["})) --depth;
    if (depth == 0) return at;
  }
  return 0;
}

/// Otherwise a macro or an attribute stands before it, which may hold a directive.
bool CText::starts_statement(std::size_t token) const {
  const std::size_t before = previous(token);
  if (token_at(tokens_, before) != ")") {
    return is_among(token_at(tokens_, before), {"", ";", "{", "}", ":", "else", "do"});
  }
  return is_among(token_at(tokens_, opening_of(before) - 1),
                  {"if", "constexpr", "for", "while", "switch"});
}

bool CText::follows_directive(std::size_t keyword) const {
  for (std::size_t at = keyword; at-- > 0 && tokens_[at].starts_with('#');) {
    if (must_precede_loop(tokens_[at])) return true;
  }
  return false;
}

std::string CText::objection_to_pragma(std::size_t keyword, Tokens expanded,
                                       const Macros& macros) const {
  if (!is_among(token_at(tokens_, keyword), {"for", "while"}) ||
      macros(tokens_[keyword]) != nullptr)
    return "a macro makes it";
  if (!starts_statement(keyword)) return "a macro or an attribute stands before it";
  if (follows_directive(keyword)) return "it has a directive already";
  return std::ranges::any_of(expanded, is_for_openmp) ? "it has a directive already" : "";
}

void CText::find_extent(std::size_t keyword, Tokens expanded, const LoopClues& clues,
                        format::LoopText& text) const {
  const std::size_t body = skip_group(tokens_, keyword + 1);
  const std::size_t end = skip_statement(tokens_, keyword);
  const Tokens all = Tokens(tokens_).first(end).subspan(keyword);
  if (end <= body || !is_among(all.back(), {";", "}"}) || !can_repeat(expanded) ||
      skip_statement(expanded, 0) != expanded.size() ||
      !clues.is_extent(start_of(body), end_of(end - 1))) {
    return;
  }
  text.end = end_of(end - 1);
  text.has_braces = tokens_[body] == "{";
  text.body_begin = text.has_braces ? end_of(body) : start_of(body);
  text.body_end = text.has_braces ? start_of(end - 1) : text.end;
  if (clues.outer_keywords.empty()) return;
  const std::size_t outer = token_index(clues.outer_keywords[0]);
  if (token_at(tokens_, outer) != "for") return;
  const std::size_t outer_body = skip_group(tokens_, outer + 1);
  const Tokens outer_header = header_of(Tokens(tokens_).subspan(outer));
  const std::string_view outer_counter =
      token_at(outer_header, find_outside(outer_header, {"="}) - 1);
  text.is_whole_body =
      count_uses(header_of(expanded), outer_counter) == 0 &&
      (outer_body == keyword ||
       (outer_body + 1 == keyword && tokens_[outer_body] == "{" && token_at(tokens_, end) == "}"));
}

bool CText::respell(std::size_t keyword, const LoopClues& clues, LoopReading& reading) const {
  if (!reading.text.end || clues.counter.empty()) return false;
  const Tokens loop = Tokens(tokens_).first(skip_statement(tokens_, keyword)).subspan(keyword);
  const std::optional<Respelling> other = respell_header(file_, loop, clues);
  if (!other || adds_macro(other->note, loop, clues.macros) ||
      !objection_to_header(expand_macros(tokenize(other->header), clues.macros), clues).empty())
    return false;
  reading.text.new_header = other->note;
  reading.text.is_whole_body = false;
  reading.changes = other->changes;
  if (const auto [begin, end] = other->first_part; begin) {
    reading.text.renamings = {
        {begin, static_cast<std::uint32_t>(file_.offset_of(end) - file_.offset_of(begin))}};
  }
  return true;
}

LoopReading CText::read_loop(const LoopClues& clues) const {
  LoopReading reading;
  const std::size_t keyword = token_index(clues.keyword);
  const Tokens loop = Tokens(tokens_).first(skip_statement(tokens_, keyword)).subspan(keyword);
  const std::vector<std::string_view> expanded = expand_macros(loop, clues.macros);
  reading.text.no_pragma = objection_to_pragma(keyword, expanded, clues.macros);
  if (!reading.text.no_pragma.empty()) return reading;
  reading.text.begin = clues.keyword;
  reading.header_end = end_of(skip_group(tokens_, keyword + 1) - 1);
  // What stands before a preprocessor line may not be what the compiler has seen last.
  reading.text.is_substatement = !is_among(token_at(tokens_, keyword - 1), {";", "{", "}"});
  find_extent(keyword, expanded, clues, reading.text);

  for (const TextPosition outer : clues.outer_keywords) {
    const std::size_t at = token_index(outer);
    if (token_at(tokens_, at) == "for" && (!starts_statement(at) || follows_directive(at))) {
      reading.objection = "a loop around it has a directive";
    }
  }
  reading.may_have_lambda = may_have_lambda(expanded);
  reading.mentions = c_mentions(file_, loop, clues.macros);
  for (const std::string_view token : header_of(expanded)) {
    if (is_name_token(token)) reading.text.header_names.emplace_back(token);
  }
  const std::string objection =
      tokens_[keyword] == "for" ? objection_to_header(header_of(expanded), clues) : header_refused;
  if (!objection.empty() && !respell(keyword, clues, reading)) {
    reading.objection = objection;
  } else if (may_hide_jump(Tokens(expanded).subspan(skip_group(expanded, 1)))) {
    reading.objection = "a jump that the compiler discards could leave it";
  }
  return reading;
}

bool CText::is_declared_constexpr(TextPosition lambda) const {
  const Tokens rest = Tokens(tokens_).subspan(token_index(lambda));
  return has_outside_brackets(rest.first(find_outside(rest, {"{"})), {"constexpr", "consteval"});
}

TextPosition CText::end_of_declaration(std::string_view name, TextPosition position,
                                       bool is_in_function, bool may_have_value) const {
  const std::size_t declared = token_index(position);
  if (token_at(tokens_, declared) != name) return {};
  const std::size_t end = declared + find_outside(Tokens(tokens_).subspan(declared), {";"});
  const Tokens rest = Tokens(tokens_).first(end).subspan(declared);
  const auto is_directive = [](std::string_view token) { return token.starts_with('#'); };
  if (end >= tokens_.size() || std::ranges::any_of(rest, is_directive) ||
      !is_among(token_at(rest, 1), {"", "[", ",", "="}) || count_uses(rest, rest[0]) > 1 ||
      (!may_have_value && has_outside_brackets(rest, {"=", "(", "{"})))
    return {};
  const Tokens later = Tokens(tokens_).subspan(end + 1);
  if (token_at(later, find_outside(later, {")", "}"})) == ")") return {};  // it is in an `if`
  // A use that the compiler evaluates needs a constant address.
  bool is_lasting = false;
  int depth = 0;
  for (std::size_t at = is_in_function ? end : 0; at < tokens_.size() && depth >= 0; ++at) {
    const std::string_view token = tokens_[at];
    const bool opens_body = token == "{" && token_at(tokens_, at - 1) == ")";
    is_lasting = token != ";" && !opens_body &&
                 (is_lasting || is_among(token, {"static", "extern", "constexpr"}));
    depth += (token == "{" ? 1 : 0) - (token == "}" ? 1 : 0);
    if (token == rest[0] && at != declared &&
        (at < declared || is_lasting || (depth == 0 && !is_in_function)))
      return {};
  }
  return end_of(end);
}

bool CText::qualifies(std::string_view name) const {
  const auto is_it = [&](auto left, auto right) { return left == "::" && right == name; };
  return std::ranges::adjacent_find(tokens_, is_it) != tokens_.end();
}

TextPosition CText::start_of_update(TextPosition operation, const Macros& macros) const {
  const std::size_t at = token_index(operation);
  const bool is_step = is_among(token_at(tokens_, at), {"++", "--"});
  if (!is_step && !is_among(token_at(tokens_, at), {"+=", "-=", "*=", "&=", "|=", "^="})) return {};
  std::size_t start = at;
  while (start > 0 && !starts_statement(start)) {
    --start;
    if (is_among(tokens_[start], {")", "]"})) start = opening_of(start);
    if (is_among(tokens_[start], {"(", "["}) && skip_group(tokens_, start) > at) return {};
  }
  const Tokens statement = Tokens(tokens_).first(skip_statement(tokens_, start)).subspan(start);
  if (at - start >= statement.size() || statement.back() != ";") return {};
  const Tokens written =
      start == at ? statement.subspan(1, statement.size() - 2) : statement.first(at - start);
  const std::vector<std::string_view> target = expand_macros(written, macros);
  const std::vector<std::string_view> expanded = expand_macros(statement, macros);
  const bool is_plain =
      // A brace may also end a temporary, as in `View{data}.at(k)`.
      !(token_at(tokens_, start - 1) == "}" && is_among(statement[0], {".", "->", "[", "("})) &&
      token_at(tokens_, start - 1) != ":" && !token_at(tokens_, start - 1).starts_with('#') &&
      !has_outside_brackets(expanded, {","}) && is_plain_target(target) && !is_choice(target) &&
      // A macro that is empty here may be a directive with -fopenmp.
      !expand_macros(statement.first(1), macros).empty() &&
      (!is_step || start == at || tokens_[at + 1] == ";") &&
      // In the header of a `for`, the next token would close it.
      !(token_at(tokens_, start - 1) == ";" && holds_any(statement, {")"}) &&
        std::ranges::count(statement, ")") != std::ranges::count(statement, "("));
  return is_plain && is_one_expression(expanded) ? start_of(start) : TextPosition{};
}

}  // namespace tbda::plugin::text
