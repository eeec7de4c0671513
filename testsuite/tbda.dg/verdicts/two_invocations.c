// Reading a value from before the loop and replacing it conflict only within one invocation.
// { dg-do run }
#include <stdio.h>
double u[100], v[100], kept, row[20];
static void in_register(int adaptive) {
  double damp = 0.25;
  for (int k = 0; k < 100; k++) {  // { dg-final { loop verdict=parallel; var damp class=firstprivate } }
    if (adaptive) damp = 1 / (2 + u[k]);
    v[k] += damp;
  }
}
static void in_memory(int adaptive) {
  kept = 0.25;
  for (int k = 0; k < 100; k++) {  // { dg-final { loop verdict=parallel; var kept class=firstprivate } }
    if (adaptive) kept = 1 / (2 + u[k]);
    v[k] += kept;
  }
}
static void in_array(int adaptive) {
  for (int j = 0; j < 20; j++) row[j] = 1;
  for (int k = 0; k < 100; k++) {  // { dg-final { loop verdict=parallel; var row class=firstprivate } }
    if (adaptive)
      for (int j = 0; j < 20; j++) row[j] = k;
    for (int j = 0; j < 20; j++) v[k] += row[j];
  }
}
static void late(int from) {
  double damp = 0.25;
  for (int k = 0; k < 100; k++) {  // { dg-final { loop verdict!=parallel; var damp class=speculative } }
    if (k >= from) damp = 1 / (2 + u[k]);
    v[k] += damp;
  }
  for (int j = 0; j < 20; j++) row[j] = 1;
  for (int k = 0; k < 100; k++) {  // { dg-final { loop verdict!=parallel; var row class=speculative } }
    if (k >= from)
      for (int j = 0; j < 20; j++) row[j] = k;
    for (int j = 0; j < 20; j++) v[k] += row[j];
  }
}
int main(void) {
  for (int adaptive = 0; adaptive < 2; adaptive++) {
    in_register(adaptive);
    in_memory(adaptive);
    in_array(adaptive);
    late(adaptive);
  }
  printf("%f\n", v[99]);
}
