#include "gcc-plugin/frontend/text/c_macros.h"

#include <algorithm>

namespace tbda::plugin::text {
namespace {

using TokenList = std::vector<std::string_view>;

constexpr std::size_t max_expanded_tokens = 1 << 18;

/// What stands between the commas of a list in parentheses.
std::vector<Tokens> items_of(Tokens group) {
  return split_at(group.subspan(1, std::max<std::size_t>(group.size(), 2) - 2), ",");
}

class Expander {
 public:
  explicit Expander(const Macros& macros) : macros_(macros) {}

  void expand(Tokens tokens, TokenList& out) {
    for (std::size_t at = 0; at < tokens.size() && out.size() < max_expanded_tokens;)
      at = expand_name(tokens[at], tokens, at + 1, out);
  }

 private:
  /// Its arguments, if any, start at `at`. Returns where they end.
  std::size_t expand_name(std::string_view name, Tokens tokens, std::size_t at, TokenList& out) {
    const std::string* definition = std::ranges::count(open_, name) == 0 ? macros_(name) : nullptr;
    const bool has_parameters = definition != nullptr && (*definition)[name.size()] == '(';
    if (definition == nullptr || (has_parameters && token_at(tokens, at) != "(")) {
      out.push_back(name);
      return at;
    }
    TokenList body = tokenize_definition(std::string_view(*definition).substr(name.size()));
    if (has_parameters) {
      const std::size_t end = skip_group(tokens, at);
      body = substitute(body, items_of(tokens.first(end).subspan(at)));
      at = end;
    }
    const std::size_t start = out.size();
    open_.push_back(name);
    expand(body, out);
    open_.pop_back();
    // The body may end in a macro whose arguments follow it.
    const std::string_view last = out.size() > start ? out.back() : name;
    const std::string* next = last != name && token_at(tokens, at) == "(" ? macros_(last) : nullptr;
    if (next == nullptr || (*next)[last.size()] != '(') return at;
    out.pop_back();
    return expand_name(last, tokens, at, out);
  }

  /// Here a `#` opens no preprocessor line.
  static TokenList tokenize_definition(std::string_view text) {
    TokenList tokens = tokenize(text);
    while (!tokens.empty() && tokens.back().starts_with('#')) {
      const TokenList rest = tokenize(tokens.back().substr(1));
      tokens.pop_back();
      tokens.insert(tokens.end(), rest.begin(), rest.end());
    }
    return tokens;
  }

  /// `definition` opens with the parameters.
  TokenList substitute(Tokens definition, const std::vector<Tokens>& arguments) {
    const std::size_t body = skip_group(definition, 0);
    const std::vector<Tokens> parameters = items_of(definition.first(body));
    TokenList out;
    for (const std::string_view token : definition.subspan(body)) {
      const auto is_named = [&](Tokens parameter) {
        return token_at(parameter, 0) == (token == "__VA_ARGS__" ? "." : token);
      };
      const std::size_t index = std::ranges::find_if(parameters, is_named) - parameters.begin();
      if (index == parameters.size() || token == ".") {
        out.push_back(token);
        continue;
      }
      const std::size_t end = parameters[index].back() == "." ? arguments.size() : index + 1;
      for (std::size_t at = index; at < std::min(end, arguments.size()); ++at) {
        if (at > index) out.emplace_back(",");
        expand(arguments[at], out);
      }
    }
    return out;
  }

  const Macros& macros_;
  TokenList open_;  // those that are being expanded, and so are not again
};

}  // namespace

std::vector<std::string_view> expand_macros(Tokens tokens, const Macros& macros) {
  TokenList expanded;
  Expander(macros).expand(tokens, expanded);
  return expanded;
}

}  // namespace tbda::plugin::text
