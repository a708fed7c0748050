// Checks every sample by column and in each layout, on the best kernels and on the portable ones.
// It needs no C library, so that the same program runs on every target.
#include "runtime/runtime.h"
#include "ways.h"

enum { BY_COLUMN = 3, WAYS };

static const char *const way_names[WAYS] = {"rows", "columns", "compact", "by column"};

static void print(const char *text) {
    size_t size = 0;
    while (text[size]) ++size;
    put(text, size);
}

static void print_number(size_t number) {
    if (number > 9) print_number(number / 10);
    put(&"0123456789"[number % 10], 1);
}

struct reading {
    bool opened;
    size_t columns;
    uint64_t digests[MOST_COLUMNS];
};

static tcb_status read_sample(const struct sample *sample, unsigned way, bool portable, struct reading *out) {
    const tcb_options options = {.portable = portable};
    tcb_file file;
    tcb_file_info info;
    out->opened = false;
    TRY(tcb_file_open(TCB_ABI_VERSION, sample->bytes, sample->size, &options, &file, NULL));
    out->opened = true;
    TRY(tcb_file_describe(&file, &info, NULL));
    if ((out->columns = info.columns) > MOST_COLUMNS) return TOO_MANY_COLUMNS;
    if (way == BY_COLUMN) return digest_by_column(&file, out->columns, out->digests);
    const struct budget *budget = sample->stage == ACCEPTED ? &sample->budgets[sizeof(void *) / 8][way] : NULL;
    return digest_loaded(&file, out->columns, way, budget, out->digests);
}

static bool is_right(const struct sample *sample, tcb_status status, const struct reading *reading) {
    const bool is_bad_file = status >= TCB_ERROR_TRUNCATED && status <= TCB_ERROR_UTF8;
    switch (sample->stage) {
        case REFUSED_AT_OPENING: return is_bad_file && !reading->opened;
        case REFUSED_IN_A_COLUMN: return is_bad_file && reading->opened;
        case REFUSED_BY_A_LIMIT: return status >= TCB_ERROR_ROW_LIMIT && status <= TCB_ERROR_TEXT_LIMIT;
        case ACCEPTED: break;
    }
    bool same = status == TCB_OK && reading->columns == sample->columns;
    for (size_t at = 0; same && at < sample->columns; ++at) same = reading->digests[at] == sample->digests[at];
    return same;
}

static size_t count_failures(const struct sample *sample) {
    size_t failures = (uintptr_t)sample->bytes % 2 == 0;
    struct reading reading;
    const tcb_status reference = read_sample(sample, BY_COLUMN, true, &reading);
    for (unsigned turn = 0; turn < 2 * WAYS; ++turn) {
        const unsigned way = turn / 2, portable = turn % 2;
        const tcb_status status = read_sample(sample, way, portable, &reading);
        if (status == reference && is_right(sample, status, &reading)) continue;
        print(sample->name), print(": "), print(way_names[way]), print(portable ? ", portable" : "");
        print(": wrong, with status "), print_number((uint16_t)status), print("\n");
        ++failures;
    }
    return failures;
}

int run(void) {
    size_t digests = 0, refusals = 0, failures = 0;
    for (const struct sample *sample = samples; sample < samples + sample_count; ++sample) {
        failures += count_failures(sample);
        digests += sample->columns;
        refusals += sample->stage != ACCEPTED;
    }
    print_number(digests), print(" digests, "), print_number(refusals), print(" refusals, ");
    print_number(8 * sizeof(void *)), print("-bit budgets: "), print_number(failures), print(" failures\n");
    return failures != 0;
}
