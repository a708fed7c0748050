// Any system with a C library.
#include <stdio.h>

#include "runtime.h"

void put(const char *text, size_t size) { fwrite(text, 1, size, stdout); }

int main(void) { return run(); }
