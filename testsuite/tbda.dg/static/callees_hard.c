// What a loop with calls must not get wrong.
// { dg-do run }
#include <stdio.h>
#include <stdlib.h>
double a[200], b[200];
int width = 3;
struct node { struct node *next; int value; } *head;

// Each call has edges of its own.
void step(double *v, int i, int back) {
  v[i] = v[i - back] + 1;  // { dg-final { static flow from=here carrier=twice status=exercised count=49 } }
}

// The rows overlap, which no parameter values are there to show.
void bump(double *row, int n) {
  for (int k = 0; k < n; k++)
    row[k] += 1;  // { dg-final { static flow from=here carrier=overlapping status=exercised } }
}
void bump_all(double *cells, int rows, int stride, int n) {
  for (int i = 0; i < rows; i++)  // @overlapping { dg-final { region model=approximate } }
    bump(cells + i * stride, n);
}

// Memory of one iteration that the next one reaches.
void push(int i) {
  struct node *node = malloc(sizeof *node);
  node->value = i;  // @born
  node->next = head;
  if (node->next)
    a[i] = node->next->value;  // { dg-final { static flow from=born carrier=list status=exercised count=4 } }
  head = node;
}

void widen(int *n) { ++*n; }
void mark(int i) { b[i * 2 + width] = b[width]; }
void mark_all(int *n) {
  for (int i = 0; i < 5; i++) {  // { dg-final { region model=none } }
    mark(i);
    widen(n);
  }
}

void report(int i) {
  if (a[i] < 0) printf("negative\n");
}
int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

#define ADD(x, y) do { x += y; } while (0)
void add(int i) {
  ADD(b[i], b[i - 2]);  // { dg-final { static flow from=here carrier=macro status=exercised count=6 } }
}

void check(int i) {
  if (b[i + 100] > 0) exit(0);
  a[i] = a[i - 20];  // { dg-final { static flow from=here carrier=ending status=never-exercised reason=guard reason_check=not-checked } }
}

int main(void) {
  for (int i = 50; i < 100; i++) {  // @twice { dg-final { region model=scop } }
    step(a, i, 1);
    step(b, i, 50);
  }
  bump_all(a, 5, 4, 6);
  for (int i = 0; i < 5; i++)  // @list { dg-final { region model=approximate } }
    push(i);
  mark_all(&width);
  for (int i = 0; i < 5; i++)  // { dg-final { region model=none } }
    report(i);
  for (int i = 0; i < 5; i++)  // { dg-final { region model=none } }
    a[i] = depth(i);
  for (int i = 2; i < 10; i++)  // @macro { dg-final { region model=scop } }
    add(i);
  b[125] = 1;
  for (int i = 20; i < 90; i++)  // @ending
    check(i);
}
// { dg-final { scan-compare { 0 unpredicted} --check } }
// { dg-final { scan-compare {calls report, which does input or output} } }
// { dg-final { scan-compare {calls depth, which calls depth recursively} } }
// { dg-final { scan-compare {changes width in a way that the model of its calls cannot follow} } }
