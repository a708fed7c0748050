// Loads every column of a file into an arena, and reads it back.
#include "ways.h"

static size_t round_up(size_t size, size_t align) { return (size + align - 1) / align * align; }

// Makes a field of each column, placed as a C struct would have it.
static tcb_status describe(const tcb_file *file, tcb_field *fields, tcb_schema *schema) {
    size_t row_align = 1;
    for (uint32_t index = 0; index < schema->field_count; ++index) {
        tcb_column_info info;
        TRY(tcb_file_describe_column(file, index, &info, NULL));
        const bool is_view = info.shape & TCB_ARRAY || info.value_type == TCB_TYPE_STR;
        size_t size = is_view ? sizeof(tcb_str) : value_size(info.value_type);
        const size_t align = is_view ? sizeof(void *) : info.value_type == TCB_TYPE_UUID ? 1 : size;
        if (info.shape & TCB_OPTIONAL) size += align;
        const size_t offset = round_up(schema->row_size, align);
        fields[index] = (tcb_field){.tag = info.tag, .offset = offset, .value_type = info.value_type, .shape = info.shape};
        schema->row_size = offset + size;
        if (align > row_align) row_align = align;
    }
    schema->row_size = round_up(schema->row_size, row_align);
    return TCB_OK;
}

static tcb_status digest_field(const tcb_reader *reader, const tcb_field *field, size_t rows, uint64_t *digest) {
    for (size_t row = 0; row < rows; ++row) {
        size_t length = 0;
        const tcb_status found = tcb_reader_length(reader, row, &length);
        if (field->shape & TCB_OPTIONAL && !digest_flag(digest, found != TCB_ABSENT)) continue;
        TRY(found);
        if (field->shape & TCB_ARRAY) digest_number(digest, length, 4);
        for (size_t element = 0; element < length; ++element) {
            union value value;
            const tcb_status got = tcb_reader_get(reader, row, element, &value);
            if (field->shape & TCB_HOLES && !digest_flag(digest, got != TCB_ABSENT)) continue;
            TRY(got);
            digest_value(digest, field->value_type, &value);
        }
    }
    return TCB_OK;
}

tcb_status digest_loaded(const tcb_file *file, size_t columns, tcb_layout layout, const struct budget *budget,
                         uint64_t *digests) {
    static _Alignas(TCB_ARENA_ALIGN) char memory[4 << 20];
    static tcb_field fields[MOST_COLUMNS];
    tcb_schema schema = {.fields = fields, .field_count = columns};
    TRY(describe(file, fields, &schema));

    const tcb_load_options options = {.layout = layout};
    const __auto_type load = layout == TCB_LAYOUT_COMPACT ? tcb_load_compact : tcb_load;
    tcb_arena arena = {.memory = memory, .size = sizeof memory};
    tcb_table table;
    if (budget) {
        if (budget->peak > sizeof memory) return WRONG_BUDGET;
        arena.size = budget->peak - 1;
        if (load(file, &schema, &options, &arena, &table, NULL) != TCB_ERROR_ARENA_TOO_SMALL) return WRONG_BUDGET;
        arena.size = budget->peak;
    }
    TRY(load(file, &schema, &options, &arena, &table, NULL));
    if (budget && arena.used != budget->resident) return WRONG_BUDGET;

    for (size_t index = 0; index < columns; ++index) {
        tcb_reader reader;
        TRY(tcb_table_reader(&table, index, &reader));
        digests[index] = EMPTY_DIGEST;
        TRY(digest_field(&reader, &fields[index], table.row_count, &digests[index]));
    }
    return TCB_OK;
}
