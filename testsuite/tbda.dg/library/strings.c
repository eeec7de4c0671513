// A string function touches the bytes of the string, and no more.
// { dg-do run }
// { dg-options "-D_FORTIFY_SOURCE=0" }
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char text[64], packed[10][4], line[64];
int lengths[10];
int main(void) {
  for (int i = 0; i < 10; i++)  // { dg-final { no carries any } }
    snprintf(packed[i], 4, "%d", 1000 * i + 1000);  // @print
  for (int i = 0; i < 10; i++) {  // { dg-final { no carries any } }
    lengths[i] = strlen(packed[i]);  // { dg-final { flow packed from=print count=10 } }
    packed[i][0] = '7';
  }
  for (int i = 0; i < 10; i++)  // @append
    strcat(text, packed[i]);  // { dg-final { flow text from=here carrier=append count=45 } }
  for (int i = 0; i < 9; i++) {  // { dg-final { carries anti packed; no carries flow } }
    lengths[i] = strcmp(packed[i], packed[i + 1]) + atoi(packed[i]);
    packed[i][0] = '8';
  }
  text[0] = 'x';  // @head
  text[20] = 'y';  // @tail
  char *found = strchr(text, 'x');  // { dg-final { flow text from=head; no flow from=tail } }
  char *missing = strchr(text, 'z');  // { dg-final { flow text from=tail } }
  printf("%.3s\n", text);  // { dg-final { flow text from=head; no flow from=tail } }
  printf("%s %d %d\n", text, found != 0, missing != 0);  // { dg-final { flow text from=tail } }
  int first = 0, second = 0;  // @zero
  sscanf(packed[0], "%d %d", &first, &second);  // @scan
  lengths[0] = first;  // { dg-final { flow first from=scan } }
  lengths[1] = second;  // { dg-final { flow second from=zero; no flow from=scan } }
}
