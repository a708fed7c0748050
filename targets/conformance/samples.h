// The files that the program carries, and what must come of them. targets/check writes their definitions.
#ifndef SAMPLES_H
#define SAMPLES_H

#include <stddef.h>
#include <stdint.h>

enum stage { ACCEPTED, REFUSED_AT_OPENING, REFUSED_IN_A_COLUMN, REFUSED_BY_A_LIMIT };

struct sample {
    const char *name;
    enum stage stage;
    // Constant, and at an odd address.
    const unsigned char *bytes;
    size_t size;
    // A digest a column, in file order.
    const uint64_t *digests;
    size_t columns;
    // From `tcb budget`: for 32-bit and for 64-bit pointers, and then by layout.
    struct budget {
        size_t resident, peak;
    } budgets[2][3];
};

extern const struct sample samples[];
extern const size_t sample_count;

#endif
