#include "chain.h"

int from_library(void) { return chain(); }

__attribute__((constructor)) static void first(void) { chain(); }
__attribute__((destructor)) static void last(void) { chain(); }
