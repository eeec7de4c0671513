// The cases of the C library for judge.c, one on a line.
#define _GNU_SOURCE
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

struct Memory {
  long result;
  char text[24], twin[24], part[4], marks[4], number[24], nan[12], pair[12], format[24];
  char scan_format[16], out[48], *rest, *end;
  wchar_t wide[4], wide_out[4];
  int values[6], key, first, second, atom, expected;
  double real, other_real;
  unsigned short seed[4];
};
_Static_assert(sizeof(struct Memory) <= MEMORY_SIZE, "");

bool is_chosen(int line);

static FILE* file;

void prepare(struct Memory* m) {
  // clang-format off
  *m = (struct Memory){
      .result = -7, .text = ", one two,three\0tail", .twin = ", one Two", .part = "two",
      .marks = ", ", .number = " -12.5e+1;7", .nan = "nan(0x12) 1", .pair = "12 ab;34",
      .format = "%.*s%f%Lg%.2s%n%p", .scan_format = "%d %2s,%n%d", .out = "abc\0defghijklmnop",
      .rest = m->text + 6, .wide = L"ab", .values = {5, 3, 9, 1, 7, 8}, .key = 7, .first = -1,
      .second = -1, .atom = 4, .expected = 5, .seed = {1, 2, 3}};
  // clang-format on
  file = tmpfile();
  fputs("12 words\nin a file\n", file);
}

static FILE* input(void) {
  rewind(file);
  return file;
}

static int ascending(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

static int print(char* out, const char* format, ...) {
  va_list list;
  va_start(list, format);
  const int result = vsnprintf(out, 40, format, list);
  va_end(list);
  return result;
}

static int scan(const char* text, const char* format, ...) {
  va_list list;
  va_start(list, format);
  const int result = vsscanf(text, format, list);
  va_end(list);
  return result;
}

static long copy_and_free(char* out, char* text) {
  strcpy(out, text);
  free(text);
  return 0;
}

#define CASE(...) \
  if (is_chosen(__LINE__)) m->result = (long)(__VA_ARGS__)

// clang-format off
void run_cases(struct Memory *m) {
  char *made;
  CASE(memcpy(m->out, m->text, 7));
  CASE(memmove(m->text + 1, m->text, 7));
  CASE(mempcpy(m->out, m->text, 7));
  CASE(memccpy(m->out, m->text, 'e', 20));
  CASE(memccpy(m->out, m->text, 'z', 9));
  CASE(bcopy(m->text, m->out, 5), 0);
  CASE(memset(m->out, 1, 5));
  CASE(explicit_bzero(m->out, 5), 0);
  CASE(memcmp(m->text, m->twin, 12));
  CASE(memchr(m->text, 'l', 24));
  CASE(memchr(m->text, 'z', 9));
  CASE(memrchr(m->text, 'o', 12));
  CASE(rawmemchr(m->text, 'l'));
  CASE(memmem(m->text, 20, m->part, 3));
  CASE(memmem(m->text, 8, m->part, 3));
  CASE(wmemcpy(m->wide_out, m->wide, 2));
  CASE(wmemset(m->wide_out, 1, 3));
  CASE(wmemcmp(m->wide_out, m->wide, 2));
  CASE(wcslen(m->wide));

  CASE(strlen(m->text));
  CASE(strnlen(m->text, 4));
  CASE(strcpy(m->out, m->twin));
  CASE(stpcpy(m->out, m->twin));
  CASE(strncpy(m->out, m->part, 9));
  CASE(stpncpy(m->out, m->text, 4));
  CASE(strcat(m->out, m->part));
  CASE(strncat(m->out, m->text, 4));
  CASE(strncat(m->out, m->part, 9));
  CASE(strncat(m->out, m->part, -1));
  CASE(copy_and_free(m->out, strdup(m->twin)));
  CASE(copy_and_free(m->out, strndup(m->twin, 4)));
  CASE(strcmp(m->text, m->twin));
  CASE(strncmp(m->text, m->twin, 4));
  CASE(strcasecmp(m->text, m->twin));
  CASE(strncasecmp(m->text, m->twin, 8));
  CASE(strcoll(m->text, m->twin));
  CASE(strverscmp(m->text, m->twin));
  CASE(strchr(m->text, 'w'));
  CASE(strchr(m->text, 'z'));
  CASE(strchrnul(m->text, 'z'));
  CASE(strrchr(m->text, 'o'));
  CASE(strpbrk(m->text, m->part));
  CASE(strstr(m->text, m->part));
  CASE(strstr(m->twin, m->part));
  CASE(strcasestr(m->twin, m->part));
  CASE(strspn(m->text, m->marks));
  CASE(strcspn(m->text, m->part));
  CASE(strtok(m->text, m->marks));
  CASE(strtok(m->text, m->marks), strtok(NULL, m->marks));
  CASE(strtok_r(m->text, m->marks, &m->rest));
  CASE(strtok_r(NULL, m->marks, &m->rest));
  CASE(strtok_r(m->part, m->marks, &m->rest));
  CASE(strtok_r(m->marks, ", ", &m->rest));
  CASE(strsep(&m->rest, m->marks));
  CASE(atoi(m->number));
  CASE(strtol(m->pair + 3, &m->end, 16));
  CASE(m->real = strtod(m->number, &m->end));
  CASE(m->real = strtod(m->nan, &m->end), 0);

  CASE(sprintf(m->out, "%d%s%n", 3, m->part, &m->first));
  CASE(snprintf(m->out, 6, "%*.*s|%%%.2s", 2, 3, m->text, m->twin));
  CASE(snprintf(m->out, 40, m->format, 3, m->text, 1.0, 2.0L, m->part, &m->first, m->twin));
  CASE(snprintf(m->out, 40, m->format, -1, m->twin, 1.0, 2.0L, m->part, &m->first, NULL));
  CASE(print(m->out, m->format, 3, m->text, 1.0, 2.0L, m->part, &m->first, m->twin));
  CASE(print(m->out, "%d%d%d%d%d%Lg%s%hhn", 1, 2, 3, 4, 5, 6.0L, m->part, m->marks));
  CASE(asprintf(&made, "%s", m->part), copy_and_free(m->out, made));
  CASE(sscanf(m->pair, "%d %[a-z];%hd", &m->first, m->out, (short *)m->seed));
  CASE(sscanf(m->pair, "%d%d", &m->first, &m->second));
  CASE(sscanf(m->pair, "%d %n", &m->first, &m->second));
  CASE(sscanf(m->pair, "%d,%n", &m->first, &m->second));
  CASE(sscanf(m->pair, "%d%*d%n", &m->first, &m->second));
  CASE(sscanf(m->pair + 8, "%n%d", &m->first, &m->second));
  CASE(sscanf(m->part, "%8c", m->out));
  CASE(sscanf(m->number, "%lf", &m->real));
  CASE(sscanf(m->pair, m->scan_format, &m->first, m->out, &m->second, &m->key));
  CASE(scan(m->pair, m->scan_format, &m->first, m->out, &m->second, &m->key));

  CASE(fscanf(input(), "%d %s", &m->first, m->out));
  CASE(fgets(m->out, 40, input()));
  CASE(fread(m->out, 2, 3, input()));
  CASE(fflush(input()), pread(fileno(file), m->out, 40, 4));
  CASE(fwrite(m->text, 2, 3, input()), fread(m->out, 1, 6, input()));
  CASE(fputs(m->part, input()), fread(m->out, 1, 3, input()));
  CASE(fprintf(input(), "%s", m->part), fread(m->out, 1, 3, input()));

  CASE(qsort(m->values, 5, sizeof(int), ascending), 0);
  CASE(bsearch(&m->key, m->values + 3, 3, sizeof(int), ascending));
  CASE(frexp(12.0, &m->first));
  CASE(modf(2.5, &m->real));
  CASE(remquo(7.0, 2.0, &m->first));
  CASE(remquo(7.0, 0.0, &m->first), 0);
  CASE(sincos(1.0, &m->real, &m->other_real), 0);
  CASE(lgamma_r(0.5, &m->first));
  CASE(rand_r((unsigned *)&m->key));
  CASE(nrand48(m->seed));
  CASE(posix_memalign((void **)&m->end, 3, 8));
  CASE(__atomic_fetch_add(&m->atom, 1, __ATOMIC_RELAXED));
  CASE(__atomic_compare_exchange_n(&m->atom, &m->expected, 9, 0, 0, 0));
  CASE(__sync_bool_compare_and_swap(&m->atom, 4, 9));
  CASE(__sync_val_compare_and_swap(&m->atom, 5, 9));
}
