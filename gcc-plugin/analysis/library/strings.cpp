// <string.h>, and the conversion of strings to numbers.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

Size length(tree string, Size limit) { return string_size(string, limit + 1) - 1; }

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

void cuts_token(CallModel& c) {
  c.reads_string(c[1]);
  tree token = c.result();
  const Size terminator = when(token, NE_EXPR, 0);
  c.reads_string(token).writes(advanced(token, string_size(token) - terminator), terminator);
}

void parses_number(CallModel& c) { c.reads(c[0], measured("__tbda_number_size", {c[0]})); }

const LibraryEntry string_entries[] = {
    {"strlen", [](CallModel& c) { c.reads(c[0], Size(c.result()) + 1); }},
    {"strnlen", [](CallModel& c) { c.reads(c[0], string_size(c[0], c[1])); }},
    {"strcpy stpcpy", [](CallModel& c) { c.reads_string(c[1]).writes(c[0], string_size(c[1])); }},
    {"strncpy stpncpy",
     [](CallModel& c) { c.reads(c[1], string_size(c[1], c[2])).writes(c[0], c[2]); }},
    {"strcat", [](CallModel& c) { appends(c, string_size(c[1]), string_size(c[1])); }},
    {"strncat", [](CallModel& c) { appends(c, string_size(c[1], c[2]), length(c[1], c[2]) + 1); }},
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
    {"strtok", [](CallModel& c) { cuts_token(c.uses(HiddenState::tokens)); }},
    {"strtok_r",
     [](CallModel& c) {
       c.reads(c[2], when(c[0], EQ_EXPR, 0) * sizeof(char*)).writes(c[2], sizeof(char*));
       cuts_token(c);
     }},

    {"strsep",
     [](CallModel& c) {
       c.updates(c[0], sizeof(char*));
       cuts_token(c);
     }},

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
