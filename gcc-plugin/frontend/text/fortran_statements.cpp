#include "gcc-plugin/frontend/text/fortran_statements.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "gcc-plugin/frontend/text/conditionals.h"

namespace tbda::plugin::text {
namespace {

constexpr std::string_view name_characters = "abcdefghijklmnopqrstuvwxyz0123456789_$";

/// 0 if the text does not start with one.
int take_number(std::string_view& text) {
  int number = 0;
  if (text.starts_with('-')) return 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  return number;
}

/// The line without comments of C, joined with those that such a comment or a backslash takes in.
/// `number` moves to the last of them. The preprocessor knows quotes, but no comments of Fortran.
std::string preprocessed_line(const SourceFile& file, std::uint32_t& number) {
  std::string joined;
  char quote = 0;
  for (std::string_view rest = file.line(number); !rest.empty();) {
    const std::size_t offset = rest.data() - file.bytes().data();
    const std::size_t close =
        quote == 0 && rest.starts_with("/*") ? file.bytes().find("*/", offset + 2) : rest.npos;
    if (close != rest.npos) {
      const TextPosition end = file.position_of(close);
      number = end.line;
      rest = file.line(number).substr(end.column + 1);
    } else if (rest == "\\" && number < file.line_count()) {
      rest = file.line(++number);
    } else {
      if (rest[0] == quote) {
        quote = 0;
      } else if (quote == 0 && (rest[0] == '\'' || rest[0] == '"')) {
        quote = rest[0];
      }
      joined += rest[0];
      rest.remove_prefix(1);
    }
  }
  return joined;
}

class Reader {
 public:
  explicit Reader(const SourceForm& form) : form_(form) {}

  std::vector<Statement> read(const SourceFile& file) && {
    for (std::uint32_t last = 1; last <= file.line_count(); ++last) {
      const std::uint32_t first = last;
      const std::string line = line_of(file, last);
      add(line, first);
      if (const SourceFile* included = included_by(line)) add_rest_of_statement(*included, first);
      if (last > first && !statements_.empty() && statements_.back().last_line == first) {
        statements_.back().last_line = last;
        statements_.back().shares_line = true;
      }
    }
    std::erase_if(statements_, [](const Statement& statement) { return statement.text.empty(); });
    return std::move(statements_);
  }

 private:
  std::string line_of(const SourceFile& file, std::uint32_t& number) const {
    return form_.is_preprocessed ? preprocessed_line(file, number) : std::string(file.line(number));
  }

  const SourceFile* included_by(std::string_view line) const {
    const std::string_view command = preprocessor_command(line).value_or("");
    const std::size_t start = command.find_first_of("\"<") + 1;
    if (!command.starts_with("include") || start == 0 || statements_.empty()) return nullptr;
    return form_.included(command.substr(start, command.find_first_of("\">", start) - start));
  }

  /// Takes the file's lines up to the first that starts a statement.
  void add_rest_of_statement(const SourceFile& included, std::uint32_t number) {
    const std::size_t count = statements_.size();
    for (std::uint32_t at = 1; at <= included.line_count() && statements_.size() == count; ++at)
      add(line_of(included, at), number);
    if (statements_.size() == count) return;
    statements_.resize(count);
    is_continued_ = false;
    quote_ = 0;
  }

  void add(std::string_view line, std::uint32_t number) {
    if (form_.fixed_width == 0) return add_free(line, number);
    if (!form_.compiles_d_lines || line.find_first_of("dD") != 0) return add_fixed(line, number);
    add_fixed(" " + std::string(line.substr(1)), number);
    // Another build leaves it out, so a patch must not copy it or put a directive on it.
    if (!statements_.empty() && statements_.back().last_line == number)
      statements_.back().shares_line = true;
  }

  void add_fixed(std::string_view line, std::uint32_t number) {
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == line.npos || line.find_first_of("cC*!#dD") == 0 ||
        (line[first] == '!' && first != 5)) {
      return;
    }
    // A tab stands for the rest of the first six columns, unless a digit follows it.
    const std::size_t tab = line.substr(0, 6).find('\t');
    const std::size_t mark = tab == line.npos ? 5 : tab + 1;
    const char c = mark < line.size() ? line[mark] : ' ';
    const bool continues = tab == line.npos ? c != ' ' && c != '0' : c >= '1' && c <= '9';
    if (!continues) start(number);
    if (!continues) add_text(line.substr(0, mark), number);
    const std::size_t text = std::min(tab == line.npos || continues ? mark + 1 : mark, line.size());
    add_text(line.substr(text, form_.fixed_width - 6), number);
  }

  void add_free(std::string_view line, std::uint32_t number) {
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == line.npos || line[first] == '!' || line[first] == '#') return;
    if (!is_continued_) start(number);
    is_continued_ = false;
    add_text(line.substr(line[first] == '&' ? first + 1 : first), number);
  }

  void start(std::uint32_t number) {
    statements_.push_back({number, number});
    quote_ = 0;
  }

  void add_text(std::string_view text, std::uint32_t number) {
    if (statements_.empty()) start(number);
    for (const char c : text) {
      if (c == ' ' || c == '\t') continue;
      if (quote_ == 0 && c == '!') break;
      statements_.back().last_line = number;
      is_continued_ = c == '&';
      if (quote_ != 0) {
        if (c == quote_) quote_ = 0;
      } else if (c == ';') {
        statements_.back().shares_line = true;
        start(number);
        statements_.back().shares_line = true;
      } else if (c != '&') {
        if (c == '\'' || c == '"') quote_ = c;
        statements_.back().text += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        statements_.back().spelling += c;
      }
    }
  }

  const SourceForm& form_;
  std::vector<Statement> statements_;
  char quote_ = 0;
  bool is_continued_ = false;
};

/// Moves the label and the name of a construct out of the text.
void take_prefixes(Statement& statement) {
  std::string_view rest = statement.text;
  statement.label = take_number(rest);
  const std::size_t end = std::min(rest.find_first_not_of(name_characters), rest.size());
  if (rest.substr(end).starts_with(':') && !rest.substr(end).starts_with("::")) {
    statement.construct = rest.substr(0, end);
    statement.construct_spelling =
        statement.spelling.substr(statement.text.size() - rest.size(), end);
    rest.remove_prefix(end + 1);
  }
  const std::size_t taken = statement.text.size() - rest.size();
  statement.spelling.erase(0, taken);
  statement.text.erase(0, taken);
}

/// Returns the label that ends the loop, 0 for none, or -1 if it is no `do`.
int read_do(Statement& statement) {
  std::string_view text = statement.text;
  if (!text.starts_with("do")) return -1;
  text.remove_prefix(2);
  const int label = take_number(text);
  if (text.starts_with(',')) text.remove_prefix(1);
  const std::size_t equals = text.find_first_not_of(name_characters);
  const bool is_counted = equals != text.npos && text[equals] == '=' && split_list(text).size() > 1;
  if (!is_counted && !text.empty() && !text.starts_with("while(") &&
      !text.starts_with("concurrent(")) {
    return -1;
  }
  if (is_counted) statement.control = text;
  statement.is_concurrent = !is_counted && text.starts_with("concurrent(");
  return label;
}

}  // namespace

std::string_view after_group(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) return text.substr(at + 1);
  }
  return "";
}

std::string_view action_of(const Statement& statement) {
  return statement.text.starts_with("if(") ? after_group(statement.text) : statement.text;
}

std::vector<Statement> read_statements(const SourceFile& text, const SourceForm& form) {
  std::vector<Statement> statements = Reader(form).read(text);
  std::vector<std::pair<Statement*, int>> open;  // with their labels
  for (std::size_t at = 0; at < statements.size(); ++at) {
    Statement& statement = statements[at];
    take_prefixes(statement);
    const auto close = [&] {
      open.back().first->end = at;
      open.pop_back();
    };
    if (const int label = read_do(statement); label >= 0) {
      statement.end_label = label;
      open.emplace_back(&statement, label);
    } else if (!open.empty() && open.back().second == 0) {
      if (has_keyword(statement.text, "enddo")) close();
    } else {
      while (statement.label != 0 && !open.empty() && open.back().second == statement.label)
        close();
    }
  }
  return statements;
}

std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; (at = text.find_first_of(name_characters, at)) != text.npos;) {
    const std::size_t end = text.find_first_not_of(name_characters, at);
    names.push_back(text.substr(at, end - at));
    at = end;
  }
  return names;
}

std::string without_groups(std::string_view text) {
  std::string rest;
  for (int depth = 0; const char c : text) {
    depth += std::min(nesting_of(c), 0);
    if (depth == 0) rest += c;
    depth += std::max(nesting_of(c), 0);
  }
  return rest;
}

bool is_assignment(std::string_view action) {
  const std::string outside = without_groups(action);
  // Old code says `data equals/1h=/`.
  return outside.find('=') < outside.find('/') && !contains(outside, ",") &&
         !contains(outside, "::");
}

bool has_keyword(std::string_view action, std::string_view keyword) {
  return action.starts_with(keyword) && !is_assignment(action);
}

bool has_keyword(std::string_view action, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(keywords,
                             [&](std::string_view one) { return has_keyword(action, one); });
}

bool opens_interface(const Statement& statement) {
  return has_keyword(statement.text, "interface") || statement.text == "abstractinterface";
}

bool ends_procedure(const Statement& statement) {
  return statement.text == "end" || has_keyword(statement.text, {"endsubroutine", "endfunction",
                                                                 "endprocedure", "endprogram"});
}

bool is_in_type(std::span<const Statement> rest) {
  // A contained procedure may define a type of its own.
  const auto end = std::ranges::find_if(rest, [](const Statement& statement) {
    return has_keyword(statement.text, {"end", "type"});
  });
  return end != rest.end() && end->text.starts_with("endtype");
}

std::vector<std::string_view> split_list(std::string_view text, char separator) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += nesting_of(text[at]);
    if (depth != 0 || text[at] != separator) continue;
    items.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  items.push_back(text.substr(start));
  return items;
}

}  // namespace tbda::plugin::text
