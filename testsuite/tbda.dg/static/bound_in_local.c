// A bound that passes through a local structure and a pointer to it, as gfortran 11's `size` does.
// { dg-do run }
struct Shape {
  double scale;
  int first, last;
};

int a[8][8];

__attribute__((noipa)) void sweep(int n) {
  for (int j = 1; j < n; j++) {  // @columns { dg-final { region model=scop } }
    struct Shape shape;
    shape.first = 0;
    shape.last = n;
    shape.scale = 1;
    const struct Shape* view = &shape;
    for (int i = view->first; i < view->last; i++)
      a[j][i] = a[j - 1][i] + 1;  // { dg-final { static flow a from=here carrier=columns status=exercised } }
  }
}

int main(void) { sweep(8); }
