// All that the conformance program needs from its platform. Each file beside this one is one platform.
#ifndef RUNTIME_H
#define RUNTIME_H

#include <stddef.h>

// The platform calls this, and ends with its result.
int run(void);

void put(const char *text, size_t size);

#endif
