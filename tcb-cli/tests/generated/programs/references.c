// Looks items up by every kind of key and reference. It is the same source in every layout.
#include "budget.h"
#include "tables.h"

#include "files.h"

static game_tables tables;
static char spare[1 << 16];
static tcb_arena more = {spare, sizeof spare, 0, 0};

static void one(uint32_t row) {
    game_item_row item;
    printf(" %d", game_item_get(&tables.item, row, &item) ? item.id : -1);
}

static void all(tcb_matches matches) {
    for (uint32_t place = 0; place != matches.count; ++place) one(game_match(matches, place));
}

static void print_keys(const game_item_table *items) {
    printf("at most"), one(game_item_at_most_weight(items, 0.1f)), one(game_item_at_most_weight(items, -2));
    printf("\nat least"), one(game_item_at_least_weight(items, 3)), one(game_item_at_least_weight(items, 8));
    printf("\nbetween"), all(game_item_between_weight(items, -1, 2.5));
    printf("\nin a shop"), one(game_item_at_most_shop_and_price(items, "forge", 5, 85));
    one(game_item_at_least_shop_and_price(items, "forge", 5, 91));
    all(game_item_between_shop_and_price(items, "forge", 5, 0, 100));
    printf("\ncursed"), all(game_item_all_by_cursed(items, true));
    printf("\nin caves"), all(game_item_all_by_biomes(items, "cave", 4));
    printf("\nin a slot"), one(game_item_find_by_slot(items, 1)), one(game_item_find_by_slot(items, 0));
}

static void print_references(const game_chest_row *full, const game_chest_row *bare) {
    printf("\nitem"), one(game_item_of_chest(&tables, full));
    printf("\nkey"), one(game_key_of_chest(&tables, full)), one(game_key_of_chest(&tables, bare));
    printf("\nshop"), all(game_shop_of_chest(&tables, full)), all(game_shop_of_chest(&tables, bare));
    printf("\npair"), one(game_chest_follow_pair(&tables, 0, 0)), one(game_chest_follow_pair(&tables, 0, 1));
    printf("\nbiomes");
    for (size_t at = 0; at != full->biomes.value.size; ++at) all(game_chest_follow_biomes(&tables, 0, at)), printf(" /");
    printf("\nlater"), one(game_later_of_chest(&tables, full));
    assert(game_chest_follow_later(&tables, 0) == TCB_NO_ROW && game_chest_follow_item(&tables, 2) == TCB_NO_ROW);
    assert(game_chest_follow_key(&tables, 0) == game_key_of_chest(&tables, full));
}

static void reload_items(const char *folder) {
    size_t size = 0;
    const void *bytes = read_table(folder, "Item", &size);
    assert(game_item_load(&tables.item, bytes, size, &more, NULL) == TCB_OK);
}

static void check_options(void) {
    static game_tables other;
    game_options options = {0};
    options.file.row_limit = 3;
    assert(game_load_with(&other, read_from, "tables", &options, &more, NULL) == TCB_ERROR_ROW_LIMIT);

    size_t size = 0;
    const void *bytes = read_table("tables", "Item", &size);
    assert(game_item_load_with(&other.item, bytes, size, &options, &more, NULL) == TCB_ERROR_ROW_LIMIT);
    options.file.row_limit = 4;
    options.strings = TCB_STRINGS_STREAMED;
    assert(game_item_load_with(&other.item, bytes, size, &options, &more, NULL) == TCB_ERROR_INVALID_ARGUMENT);
    options.strings = TCB_STRINGS_BORROWED;
    assert(game_item_load_with(&other.item, bytes, size, &options, &more, NULL) == TCB_OK);
}

int main(void) {
    static char memory[TABLES_BUDGET] __attribute__((aligned(16)));
    tcb_arena short_of_a_byte = {memory, sizeof memory - 1, 0, 0}, arena = {memory, sizeof memory, 0, 0};
    assert(game_load(&tables, read_from, "tables", &short_of_a_byte, NULL) == TCB_ERROR_ARENA_TOO_SMALL);
    assert(game_load(&tables, read_from, "tables", &arena, NULL) == TCB_OK && arena.used == TABLES_RESIDENT_BYTES);
    game_chest_row full, bare;
    assert(game_chest_get(&tables.chest, 0, &full) && game_chest_get(&tables.chest, 1, &bare));
    print_keys(&tables.item);
    print_references(&full, &bare);

    const tcb_str nothing[] = {bare.shop.value, bare.later_names[1], bare.notes.value[0].value, full.notes.value[1].value};
    for (size_t at = 0; at != 4; ++at) assert(nothing[at].data && !*nothing[at].data && nothing[at].size == 0);

    reload_items("grown");
    assert(game_link(&tables, &arena, NULL) == TCB_OK);
    printf("\nreloaded"), one(game_item_of_chest(&tables, &full));
    reload_items("shrunk");
    tcb_error error;
    char message[TCB_MESSAGE_CAPACITY];
    assert(game_item_of_chest(&tables, &full) == TCB_NO_ROW && game_link(&tables, &arena, &error) != TCB_OK);
    tcb_error_message(&error, message, sizeof message);
    printf("\n%s\n", message);
    check_options();
    return 0;
}
