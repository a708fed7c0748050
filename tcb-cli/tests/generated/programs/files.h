// Reads the tables for the C and C++ programs, and stops them where a check fails.
#pragma once

#undef NDEBUG
#include <assert.h>
#include <stdio.h>

// The bytes of `folder/table.tcb`, until the next call.
static inline const void *read_table(const char *folder, const char *table, size_t *size) {
    static char bytes[1 << 14];
    char path[256];
    snprintf(path, sizeof path, "%s/%s.tcb", folder, table);
    FILE *file = fopen(path, "rb");
    assert(file);
    *size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return bytes;
}

#ifdef __cplusplus
struct Folder {
    const char *path;

    tcb::Bytes operator()(const char *table) const {
        size_t size = 0;
        const void *bytes = read_table(path, table, &size);
        return {bytes, size};
    }
};
#else
static inline const void *read_from(void *folder, const char *table, size_t *size) {
    return read_table(folder, table, size);
}
#endif
