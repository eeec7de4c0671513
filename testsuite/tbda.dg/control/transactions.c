// Hooks may stand within a transaction.
// { dg-do run }
// { dg-options "-fgnu-tm" }
int a[50];

int main(void) {
  for (int i = 1; i < 50; i++)  // { dg-final { loop iterations=49; carries flow a } }
    __transaction_atomic { a[i] = a[i - 1] + 1; }
  return a[49] != 49;
}
