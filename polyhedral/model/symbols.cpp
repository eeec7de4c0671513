#include "polyhedral/model/symbols.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>
#include <utility>

namespace tbda::polyhedral {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// isl's keywords, in any case, and what it and we call dimensions and statements.
bool is_reserved(std::string name) {
  if (name.size() > 1 && std::string_view("ioecS").find(name[0]) != std::string_view::npos &&
      std::all_of(name.begin() + 1, name.end(), is_digit)) {
    return true;
  }
  constexpr std::array keywords{"and",    "ceil",    "ceild",    "exists", "false", "floor",
                                "floord", "implies", "infinity", "infty",  "max",   "min",
                                "mod",    "nan",     "not",      "or",     "rat",   "true"};
  for (char& c : name) c = static_cast<char>(std::tolower(c));
  return std::ranges::count(keywords, name) > 0;
}

}  // namespace

std::string Names::take(const std::string& wanted) {
  std::string stem;
  for (const char c : wanted) {
    if (is_word_character(c)) {
      stem += c;
    } else if (!stem.empty() && !stem.ends_with('_')) {
      stem += '_';
    }
  }
  while (stem.ends_with('_')) stem.pop_back();
  if (stem.empty() || is_digit(stem[0])) stem.insert(0, "t");
  if (is_reserved(stem)) stem += '_';
  std::string name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number) {
    name = stem + "_" + std::to_string(number);
  }
  return name;
}

Symbols::Symbols(isl::ctx ctx, const format::Region& region)
    : region_(region), type_ranges_(isl::space::unit(ctx).universe_set()) {
  for (const format::Parameter& parameter : region.parameters) {
    parameters_.push_back(parameter.is_base ? identifier(ctx, "base") : add(parameter.name));
    if (parameter.is_base) continue;
    const isl::val limit = isl::val(ctx, parameter.bits - (parameter.is_unsigned ? 0 : 1)).pow2();
    const isl::val low =
        parameter.is_unsigned || parameter.is_not_negative ? isl::val::zero(ctx) : limit.neg();
    type_ranges_ = with_parameter(type_ranges_, parameters_.back(), low, limit.sub(1));
  }
}

isl::id Symbols::add(const std::string& source_name) {
  const std::string name = names_.take(source_name);
  const auto is_taken = [&](const auto& entry) { return entry.second == source_name; };
  const bool is_clear = !source_name.empty() && std::ranges::none_of(source_names_, is_taken);
  source_names_[name] = is_clear ? source_name : name;
  return identifier(type_ranges_.ctx(), name);
}

isl::val Symbols::value(Index parameter, std::int64_t bits) const {
  const isl::val value(type_ranges_.ctx(), bits);
  const bool has_wrapped = bits < 0 && region_.parameters[parameter].is_unsigned;
  return has_wrapped ? value.add(isl::val(value.ctx(), 64).pow2()) : value;
}

std::string Symbols::condition(const isl::set& values, const isl::set& known) const {
  const isl::set news = values.intersect(known).coalesce().gist(known).coalesce();
  const auto build = isl::ast_build::from_context(news.space().universe_set());
  return in_source_names(
      isl::manage(isl_ast_build_expr_from_set(build.get(), news.copy())).to_C_str());
}

std::string Symbols::formula(const isl::pw_aff& value) const {
  const isl::pw_aff of_parameters = on_domain(value, type_ranges_);
  const auto build = isl::ast_build::from_context(of_parameters.domain().space().universe_set());
  return in_source_names(build.expr_from(of_parameters).to_C_str());
}

std::string Symbols::in_source_names(const std::string& code) const {
  std::string text;
  for (auto at = code.begin(); at != code.end();) {
    const auto end = std::max(at + 1, std::find_if_not(at, code.end(), is_word_character));
    const std::string word(std::exchange(at, end), end);
    const auto found = source_names_.find(word);
    text += found != source_names_.end() ? found->second : word;
  }
  return text;
}

}  // namespace tbda::polyhedral
