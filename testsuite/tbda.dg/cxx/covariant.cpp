// An accessor is inlined into the thunk that adjusts its result.
// { dg-do run }
// { dg-options "-fchecking=2" }
struct Left {
  virtual Left* self() { return this; }
};
struct Right {
  virtual Right* self() { return this; }
};
struct Both : Left, Right {
  Both* self() override { return this; }
};

int main() {
  Both both;
  Right* right = &both;
  for (int i = 0; i < 9; i++) right = right->self();  // { dg-final { loop iterations=9 } }
  return right != &both;
}
