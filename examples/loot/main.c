// Loads every table through generated code, and follows a reference to list what a boss drops.
//
//   tcb gen examples/data/schema.toml --lang c -o examples/loot/tables.h
//   loot examples/data/tables
#include <stdio.h>

#include "tables.h"

// One buffer serves all tables: a file is not needed once it is loaded.
static const void *read_file(void *folder, const char *table, size_t *size) {
    static unsigned char bytes[4096];
    char path[512];
    snprintf(path, sizeof path, "%s/%s.tcb", (const char *)folder, table);
    FILE *in = fopen(path, "rb");
    if (!in) return perror(path), bytes;
    *size = fread(bytes, 1, sizeof bytes, in);
    fclose(in);
    return bytes;
}

int main(int count, char **arguments) {
    static unsigned char memory[16 << 10];
    static game_tables tables;
    tcb_arena arena = {memory, sizeof memory, 0, 0};
    tcb_error error;
    if (game_load(&tables, read_file, count > 1 ? arguments[1] : "examples/data/tables", &arena, &error) != TCB_OK) {
        char message[TCB_MESSAGE_CAPACITY];
        tcb_error_message(&error, message, sizeof message);
        fprintf(stderr, "%s\n", message);
        return 1;
    }

    const int32_t bellwarden = 6;
    const tcb_matches drops = game_drop_all_by_monster(&tables.drop, bellwarden);
    for (uint32_t place = 0; place != drops.count; ++place) {
        game_drop_row drop;
        game_item_row item;
        if (game_drop_get(&tables.drop, game_match(drops, place), &drop) &&
            game_item_get(&tables.item, game_item_of_drop(&tables, &drop), &item)) {
            printf("%d x %s (%s)\n", drop.count, item.name.data, game_rarity_label(item.rarity));
        }
    }
    return 0;
}
