// <string.h>, and the conversion of strings to numbers.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

/// Up to and with the character that the call found. A null result gives no limit.
Size searched(CallModel& c, Size found_length) {
  return string_size(c[0], Size(c.result()) - c[0] + found_length);
}

void appends(CallModel& c, Size read, Size written) {
  c.reads_string(c[0]).reads(c[1], read).writes(advanced(c[0], string_size(c[0]) - 1), written);
}

void compares(CallModel& c, Size limit, bool ignores_case) {
  const Size size = measured("__tbda_compared_size", {c[0], c[1], limit, ignores_case ? 1 : 0});
  c.reads(c[0], size).reads(c[1], size);
}

void duplicates(CallModel& c) {
  const Size size = string_size(c.result());
  c.announces(abi::Op::allocate, {c.result(), size.value()}).writes(c.result(), size);
}

/// It looks at the text up to the end of the next token, and ends that unless the text does.
void cuts_token(CallModel& c, tree text, bool skips_delimiters) {
  const auto measure = [&](const char* hook) {
    return measured(hook, {text, c[1], skips_delimiters ? 1 : 0});
  };
  const Size size = measure("__tbda_token_size");
  c.reads_string(c[1]).reads(text, size);
  c.writes_if_any(advanced(text, size - 1), measure("__tbda_token_is_cut"));
}

/// Where `strtok` goes on is its secret, so a later token shows only in the result.
void cuts_token_from_state(CallModel& c) {
  cuts_token(c.uses(HiddenState::tokens), c[0], true);
  tree token = c.result();
  const Size is_later = when(c[0], EQ_EXPR, 0) * when(token, NE_EXPR, 0);
  c.reads_if_any(token, is_later * string_size(token));
  c.writes_if_any(advanced(token, string_size(token) - 1), is_later);
}

void cuts_token_from_pointer(CallModel& c) {
  const Size goes_on = when(c[0], EQ_EXPR, 0);
  const Size text = goes_on * stored_at(c[2]) + c[0];
  c.reads(c[2], goes_on * sizeof(char*));
  cuts_token(c.names_after(c[0]), fold_convert(ptr_type_node, text.value()), true);
  c.writes(c[2], sizeof(char*));
}

void parses_number(CallModel& c) { c.reads(c[0], measured("__tbda_number_size", {c[0]})); }

const LibraryEntry string_entries[] = {
    {"strlen", [](CallModel& c) { c.reads(c[0], Size(c.result()) + 1); }},
    {"strnlen", [](CallModel& c) { c.reads(c[0], string_size(c[0], c[1])); }},
    {"strcpy stpcpy", [](CallModel& c) { c.reads_string(c[1]).writes(c[0], string_size(c[1])); }},
    {"strncpy stpncpy",
     [](CallModel& c) { c.reads(c[1], string_size(c[1], c[2])).writes(c[0], c[2]); }},
    {"strcat", [](CallModel& c) { appends(c, string_size(c[1]), string_size(c[1])); }},
    {"strncat",
     [](CallModel& c) {
       appends(c, string_size(c[1], c[2]), measured("__tbda_string_length", {c[1], c[2]}) + 1);
     }},
    {"strdup", [](CallModel& c) { duplicates(c.reads_string(c[0])); }},
    {"strndup", [](CallModel& c) { duplicates(c.reads(c[0], string_size(c[0], c[1]))); }},

    {"strcmp", [](CallModel& c) { compares(c, -1, false); }},
    {"strncmp", [](CallModel& c) { compares(c, c[2], false); }},
    {"strcasecmp", [](CallModel& c) { compares(c, -1, true); }},
    {"strncasecmp", [](CallModel& c) { compares(c, c[2], true); }},
    {"strcoll strverscmp", [](CallModel& c) { c.reads_string(c[0]).reads_string(c[1]); }},

    {"strchr strchrnul index", [](CallModel& c) { c.reads(c[0], searched(c, 1)); }},
    {"strrchr rindex", [](CallModel& c) { c.reads_string(c[0]); }},
    {"strpbrk", [](CallModel& c) { c.reads_string(c[1]).reads(c[0], searched(c, 1)); }},
    {"strstr strcasestr",
     [](CallModel& c) { c.reads_string(c[1]).reads(c[0], searched(c, string_size(c[1]) - 1)); }},
    {"strspn strcspn",
     [](CallModel& c) { c.reads_string(c[1]).reads(c[0], Size(c.result()) + 1); }},
    {"strtok", cuts_token_from_state},
    {"strtok_r __strtok_r", cuts_token_from_pointer},
    {"strsep",
     [](CallModel& c) { cuts_token(c.updates(c[0], sizeof(char*)), stored_at(c[0]), false); }},

    {"wcslen", [](CallModel& c) { c.reads(c[0], (Size(c.result()) + 1) * sizeof(wchar_t)); }},

    {"atoi atol atoll atof", parses_number},
    {"strtol strtoll strtoul strtoull strtoimax strtoumax strtof strtod strtold",
     [](CallModel& c) {
       parses_number(c);
       c.writes(c[1], when(c[1], NE_EXPR, 0) * sizeof(char*));
     }},
    {"isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
     "isxdigit tolower toupper",
     [](CallModel&) {}},
};

}  // namespace

std::span<const LibraryEntry> string_functions() { return string_entries; }

}  // namespace tbda::plugin
