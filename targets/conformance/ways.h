// The ways to read a file: column by column, or loaded in one of the three layouts.
#ifndef WAYS_H
#define WAYS_H

#include <tcb.h>

#include "samples.h"

enum { MOST_COLUMNS = 128 };

// Room for one value of any type.
union value {
    uint8_t flag;
    uint32_t bits32;
    uint64_t bits64;
    tcb_str string;
    tcb_uuid uuid;
};

// Leaves the function with a status other than TCB_OK.
#define TRY(call)                                  \
    do {                                           \
        const tcb_status status_ = (call);         \
        if (status_ != TCB_OK) return status_;     \
    } while (0)

// Not statuses of the library.
enum { TOO_MANY_COLUMNS = 1000, WRONG_BUDGET };

// Each reads every column into its digest. A `budget` is the exact memory that loading must take, or null.
tcb_status digest_by_column(const tcb_file *file, size_t columns, uint64_t *digests);
tcb_status digest_loaded(const tcb_file *file, size_t columns, tcb_layout layout, const struct budget *budget,
                         uint64_t *digests);

// A digest is FNV-1a 64 over a column's rows, with every number little endian.
#define EMPTY_DIGEST 0xcbf29ce484222325
void digest_number(uint64_t *digest, uint64_t number, size_t size);
bool digest_flag(uint64_t *digest, bool present);
void digest_value(uint64_t *digest, tcb_type type, const void *value);
size_t value_size(tcb_type type);

#endif
