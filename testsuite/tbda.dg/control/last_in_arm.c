// A loop that ends an arm of a short-circuit condition is entered and left only by its own paths.
// { dg-do run }
int a[10];

void fill(int n, int m) {
  int i;
  if (n != 3 && m != 3) {
    for (i = 0; i < n; i++) a[i] = 1;  // { dg-final { loop invocations=1 iterations=5 } }
  } else {
    for (i = 0; i < n; i++) a[i] = 2;  // { dg-final { loop invocations=2 iterations=7 } }
  }
  if (n == 3 || m == 3) {
    do a[--i]++;  // { dg-final { loop invocations=2 iterations=7 early_exits=0 } }
    while (i > 0);
  }
}

int main(void) {
  fill(5, 5);
  fill(3, 5);
  fill(4, 3);
}
