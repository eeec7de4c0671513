// A loop of 100 iterations, each of which reads what the one before wrote.
#pragma once

static int chain(void) {
  int links[101];
  links[0] = 0;
  for (int i = 1; i <= 100; i++) links[i] = links[i - 1] + 1;
  return links[100];
}
