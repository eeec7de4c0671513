#include "chain.h"

#include <stdio.h>

int main(void) { printf("%d\n", chain()); }
