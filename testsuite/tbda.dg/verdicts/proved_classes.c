// A proof covers the clauses too. They come from the code: with an argument, three of these loops
// need one that the run does not ask for.
// { dg-do run }
// { dg-final { scan-report {parallel for lastprivate\(read_later\)} --format=json } }
// { dg-final { scan-report {lastprivate\(conditional:unwritten\)} --format=json } }
// { dg-final { scan-report {lastprivate\(conditional:lucky\)} --format=json } }
int a[90], b[90];

int main(int argc, char **argv) {
  (void)argv;
  int scratch, read_later = 0, unwritten = 0, lucky = 0, found = 0;
  for (int i = 0; i < 90; i++) {  // { dg-final { loop verdict=parallel evidence=proved } }
    scratch = a[i];
    b[i] = scratch;
  }
  for (int i = 0; i < 90; i++) {  // { dg-final { loop verdict=parallel evidence=proved } }
    read_later = a[i];
    b[i] = read_later;
  }
  for (int i = 0; i < 90; i++)  // { dg-final { loop verdict=parallel evidence=proved } }
    if (i > 90 - 2 * argc + 1) unwritten = i;
  for (int i = 0; i < 90; i++)  // { dg-final { loop verdict=parallel evidence=proved } }
    if (i <= 90 - argc) lucky = i;
  for (int i = 0; i < 90; i++)  // { dg-final { loop verdict=parallel evidence=proved } }
    if (i < 5) found = i;
  if (argc > 1) return read_later;
  return unwritten + lucky + found != 93;
}
