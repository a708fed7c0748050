// Reads through the column API, in batches that are long enough for the SIMD kernels and end between vectors.
#include "ways.h"

enum { BATCH = 43 };

// One of a column's streams, an item at a time.
struct stream {
    tcb_column *column;
    bool is_shape;
    // A `tcb_stream` for a shape, and otherwise a `tcb_type`.
    uint8_t which;
    size_t size, next, count;
    union value batch[BATCH];
};

static tcb_status next(struct stream *in, const void **item) {
    if (in->next == in->count) {
        in->next = 0;
        TRY(in->is_shape ? tcb_column_read_shape(in->column, in->which, in->batch, BATCH, &in->count, NULL)
                         : tcb_column_read(in->column, in->which, in->batch, BATCH, &in->count, NULL));
        if (in->count == 0) return TCB_ABSENT;
    }
    *item = (const char *)in->batch + in->next++ * in->size;
    return TCB_OK;
}

static tcb_status digest_rows(tcb_column *column, tcb_column_info info, uint32_t rows, uint64_t *digest) {
    struct stream presence = {.column = column, true, TCB_STREAM_PRESENCE, sizeof(bool)};
    struct stream lengths = {.column = column, true, TCB_STREAM_LENGTHS, sizeof(uint32_t)};
    struct stream holes = {.column = column, true, TCB_STREAM_ELEMENT_PRESENCE, sizeof(bool)};
    struct stream values = {.column = column, false, info.value_type, value_size(info.value_type)};
    const void *item;
    // What is absent still has its place in the streams.
    uint64_t ignored = 0;
    while (rows--) {
        uint64_t *row = digest;
        uint32_t length = 1;
        if (info.shape & TCB_OPTIONAL) {
            TRY(next(&presence, &item));
            if (!digest_flag(row, *(const bool *)item)) row = &ignored;
        }
        if (info.shape & TCB_ARRAY) {
            TRY(next(&lengths, &item));
            digest_number(row, length = *(const uint32_t *)item, 4);
        }
        while (length--) {
            uint64_t *element = row;
            if (info.shape & TCB_HOLES) {
                TRY(next(&holes, &item));
                if (!digest_flag(row, *(const bool *)item)) element = &ignored;
            }
            TRY(next(&values, &item));
            digest_value(element, info.value_type, item);
        }
    }
    return TCB_OK;
}

tcb_status digest_by_column(const tcb_file *file, size_t columns, uint64_t *digests) {
    enum { ROOM = 1 << 20 };
    static _Alignas(2) char text[1 + ROOM], scratch[1 + ROOM];
    tcb_file_info table;
    TRY(tcb_file_describe(file, &table, NULL));
    for (uint32_t index = 0; index < columns; ++index) {
        tcb_column_info info;
        tcb_column column;
        TRY(tcb_file_describe_column(file, index, &info, NULL));
        TRY(tcb_column_open(file, info.tag, TCB_STRINGS_COPIED, scratch + 1, ROOM, &column, NULL, NULL));
        TRY(tcb_column_expand(&column, text + 1, ROOM, scratch + 1, ROOM, NULL));
        digests[index] = EMPTY_DIGEST;
        TRY(digest_rows(&column, info, table.rows, &digests[index]));
    }
    return TCB_OK;
}
