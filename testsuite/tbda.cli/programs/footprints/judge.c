// Runs cases that call library functions on one block of memory. It is never instrumented.
//
// Without an argument it runs each case once, just after a write of every byte by `probe`, so that
// the edges of a profile tell which bytes the models read and write. Given a file of those, it
// holds them against the real functions: no other byte may change, and no other byte's value may
// matter.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { size = MEMORY_SIZE, most_lines = 500 };

void prepare(void* memory);
void run_cases(void* memory);
void probe(unsigned char* memory, const unsigned char* values);

static _Alignas(16) unsigned char memory[size];
static unsigned char initial[size];
static bool is_case[most_lines], is_read[most_lines][size], is_written[most_lines][size];
static int chosen;

bool is_chosen(int line) {
  is_case[line] = true;
  return line == chosen;
}

static void run_with(int byte, unsigned char value) {
  memcpy(memory, initial, size);
  memory[byte] = value;
  run_cases(memory);
}

static bool complain(int byte, const char* fault) {
  printf("line %d: byte %d %s\n", chosen, byte, fault);
  return false;
}

static bool model_holds(void) {
  unsigned char outcome[size];
  run_with(0, initial[0]);
  memcpy(outcome, memory, size);
  if (memcmp(outcome, initial, size) == 0) return complain(0, "and all others stay the same");
  for (int byte = 0; byte < size; byte++) {
    const bool writes = is_written[chosen][byte];
    if (!writes && outcome[byte] != initial[byte]) return complain(byte, "is written");
    if (is_read[chosen][byte]) continue;
    const unsigned char others[] = {initial[byte] ^ 1, initial[byte] != 0 ? 0 : 'x'};
    for (int i = 0; i < 2; i++) {
      run_with(byte, others[i]);
      if (memory[byte] != (writes ? outcome[byte] : others[i])) {
        return complain(byte, writes ? "is not replaced" : "is written");
      }
      memory[byte] = outcome[byte];
      if (memcmp(memory, outcome, size) != 0) return complain(byte, "is read");
    }
  }
  return true;
}

static void read_models(const char* path) {
  FILE* file = fopen(path, "r");
  char kind[16];
  for (int line, byte; fscanf(file, "%d %15s %d", &line, kind, &byte) == 3;) {
    (strcmp(kind, "flow") == 0 ? is_read : is_written)[line][byte] = true;
  }
}

int main(int argc, char** argv) {
  setbuf(stdout, NULL);
  if (argc > 1) read_models(argv[1]);
  prepare(memory);
  memcpy(initial, memory, size);
  run_cases(memory);
  int cases = 0, faults = 0;
  for (chosen = 1; chosen < most_lines; chosen++) {
    if (!is_case[chosen]) continue;
    cases++;
    if (argc > 1) {
      faults += !model_holds();
    } else {
      probe(memory, initial);
      run_cases(memory);
    }
  }
  printf("%d cases, %d faults\n", cases, faults);
}
