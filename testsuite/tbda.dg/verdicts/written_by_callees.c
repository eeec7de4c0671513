// What a callee writes through an argument has the class of that storage, under the caller's name.
// { dg-do run }
#define _GNU_SOURCE
#include <stdio.h>
#include <unistd.h>
double a[100], b[100], table[100];
struct mesh { double *force; } mesh = {b};
static void put(double *where, int i) { *where = i * 0.5; }
static void put_pair(double *pair, int i) { put(pair, i); put(pair + 1, i); }
static void walk(double *at, const double *from) { for (int j = 0; j < 2; j++) *at++ = *from++; }
static void push(struct mesh *m, int i) { m->force[i] = i; }
static double sum(const double *pair) { return pair[0] + pair[1]; }

void fill(double *out, const double *in, struct mesh *grid, int n) {
  for (int i = 0; i < n; i++) put(&out[i], i);           // { dg-final { var out class=shared } }
  for (int i = 0; i < n; i += 2) put_pair(out + i, i);   // { dg-final { var out class=shared } }
  for (int i = 0; i < n; i += 2) walk(out + i, in + i);  // { dg-final { var out class=shared; var in class=read-only } }
  for (int i = 0; i < n; i++) push(grid, i);             // { dg-final { var grid class=shared } }
  for (int i = 0; i < n; i++) put(&table[i], i);         // { dg-final { var table class=shared } }
  for (int i = 0; i < n; i++) put(out, i);               // { dg-final { no var out } }
}

void dies_with_its_function(int n) {
  double tmp[2];
  for (int i = 0; i < n; i++) {  // { dg-final { var tmp class=private } }
    put_pair(tmp, i);
    a[i] = tmp[0] + tmp[1];
  }
}

void is_handed_on(int n) {
  double tmp[2];
  for (int i = 0; i < n; i++) {  // { dg-final { var tmp class=lastprivate } }
    put_pair(tmp, i);
    a[i] = tmp[0] + sum(tmp);
  }
  swab(tmp, b, sizeof tmp);
}

int main(void) {
  double host[8];
  fill(a, table, &mesh, 100);
  dies_with_its_function(100);
  is_handed_on(100);
  printf("%d %g\n", gethostname((char *)host, sizeof host), a[9]);
}
