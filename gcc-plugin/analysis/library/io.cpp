// Input and output in C. All files count as one, since two streams may lead to the same.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

CallModel& does_io(CallModel& c) { return c.uses(HiddenState::io); }

Size printed_size(CallModel& c) { return unless_negative(c.result()) + 1; }

/// The fortified form has the size of the buffer as its second argument.
Size item_size(CallModel& c) { return c[c.argument_count() - 3]; }

const LibraryEntry io_entries[] = {
    {"printf fprintf dprintf vprintf vfprintf vdprintf",
     [](CallModel& c) { describe_printed(does_io(c)); }},
    {"sprintf vsprintf",
     [](CallModel& c) {
       describe_printed(c);
       c.writes(c[0], printed_size(c));
     }},
    {"snprintf vsnprintf",
     [](CallModel& c) {
       describe_printed(c);
       c.writes(c[0], least(printed_size(c), c[1]));
     }},
    {"asprintf vasprintf",
     [](CallModel& c) {
       describe_printed(c);
       const Size succeeded = when(c.result(), GE_EXPR, 0);
       c.writes(c[0], succeeded * sizeof(char*))
           .writes(stored_at(c[0]), succeeded * printed_size(c));
     }},
    {"scanf fscanf vscanf vfscanf", [](CallModel& c) { describe_scanned(does_io(c)); }},
    {"sscanf vsscanf", [](CallModel& c) { describe_scanned(c.reads_string(c[0])); }},

    {"putchar putc fputc getchar getc fgetc ungetc fflush fclose pclose feof ferror clearerr fseek "
     "fseeko ftell ftello rewind tmpfile close lseek fsync ftruncate dup dup2 __overflow __uflow",
     [](CallModel& c) { does_io(c); }},
    {"puts fputs perror open creat remove unlink mkdir system",
     [](CallModel& c) { does_io(c).reads_string(c[0]); }},
    {"fopen freopen popen rename",
     [](CallModel& c) { does_io(c).reads_string(c[0]).reads_string(c[1]); }},
    {"fgets", [](CallModel& c) { does_io(c).writes(c[0], string_size(c.result())); }},
    {"fread", [](CallModel& c) { does_io(c).writes(c[0], item_size(c) * c.result()); }},
    {"fwrite", [](CallModel& c) { does_io(c).reads(c[0], Size(c[1]) * c[2]); }},
    // With MSG_TRUNC the result of `recv` may exceed the buffer.
    {"read pread recv",
     [](CallModel& c) { does_io(c).writes(c[1], least(unless_negative(c.result()), c[2])); }},
    {"write pwrite send",
     [](CallModel& c) { does_io(c).reads(c[1], unless_negative(c.result())); }},
    {"getline getdelim __getdelim",
     [](CallModel& c) {
       does_io(c).updates(c[0], sizeof(char*)).updates(c[1], sizeof(std::size_t));
       c.writes(stored_at(c[0]), unless_negative(c.result()) + when(c.result(), GT_EXPR, 0));
     }},
    {"readv writev preadv pwritev recvfrom recvmsg sendto sendmsg wprintf fwprintf",
     [](CallModel& c) { does_io(c).is_opaque(); }},
};

}  // namespace

std::span<const LibraryEntry> io_functions() { return io_entries; }

}  // namespace tbda::plugin
