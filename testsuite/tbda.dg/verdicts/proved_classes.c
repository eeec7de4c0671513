// A proof covers the clauses too. With an argument, each `observed` loop here needs another one.
// { dg-do run }
int a[90], b[90];

int main(int argc, char **argv) {
  (void)argv;
  int scratch, read_later = 0, unwritten = 0, lucky = 0, found = 0;
  for (int i = 0; i < 90; i++) {  // { dg-final { loop verdict=parallel evidence=proved } }
    scratch = a[i];
    b[i] = scratch;
  }
  for (int i = 0; i < 90; i++) {  // { dg-final { loop verdict=parallel evidence=observed } }
    read_later = a[i];
    b[i] = read_later;
  }
  for (int i = 0; i < 90; i++)  // { dg-final { loop verdict=parallel evidence=observed } }
    if (i > 90 - 2 * argc + 1) unwritten = i;
  for (int i = 0; i < 90; i++)  // { dg-final { loop verdict=parallel evidence=observed } }
    if (i <= 90 - argc) lucky = i;
  for (int i = 0; i < 90; i++)  // { dg-final { loop verdict=parallel evidence=proved } }
    if (i < 5) found = i;
  if (argc > 1) return read_later;
  return unwritten + lucky + found != 93;
}
