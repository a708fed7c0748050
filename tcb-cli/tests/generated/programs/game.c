// Reads the example game through generated code. It is the same source in every layout.
#include "budget.h"
#include "tables.h"

#include "files.h"

static game_tables tables;

static game_item_row item_at(size_t row) {
    game_item_row item;
    assert(game_item_get(&tables.item, row, &item));
    return item;
}

static void print_items(void) {
    const uint32_t row = game_item_find_by_id(&tables.item, 1001), better = game_item_follow_upgrade(&tables, row);
    const game_item_row sword = item_at(row), upgrade = item_at(better);
    printf("%s is %s and becomes %s\n", sword.name.data, game_rarity_label(sword.rarity), upgrade.name.data);
    assert(game_item_find_by_code(&tables.item, upgrade.code.data, upgrade.code.size) == better);
    assert(game_item_find_by_id(&tables.item, 7) == TCB_NO_ROW);
    assert(sword.price.present && sword.price.value == 12 && !item_at(2).price.present);
    size_t legendary = 0, tags = 0;
    game_item_row item;
    for (size_t at = 0; game_item_get(&tables.item, at, &item); ++at) {
        legendary += item.rarity == GAME_RARITY_LEGENDARY;
        tags += item.tags.size;
    }
    printf("%zu of %zu items are legendary, with %zu tags in all\n", legendary, tables.item.count, tags);
}

static void print_boss(void) {
    size_t row = 0;
    game_monster_row boss;
    while (game_monster_get(&tables.monster, row, &boss) && !(boss.traits & GAME_TRAITS_BOSS)) ++row;
    game_zone_row zone;
    assert(game_zone_get(&tables.zone, game_monster_follow_zone(&tables, row), &zone));
    printf("%s has %d health, in %s with %s, one of %u\n", boss.name.data, boss.stats.health, zone.name.data,
           game_zone_string_of_music(&tables.zone, zone.music).data,
           game_monster_all_by_zone(&tables.monster, zone.code.data, zone.code.size).count);
    const tcb_matches drops = game_drop_all_by_monster(&tables.drop, boss.id);
    for (uint32_t place = 0; place != drops.count; ++place) {
        const uint32_t at = game_match(drops, place);
        game_drop_row drop;
        assert(game_drop_get(&tables.drop, at, &drop));
        assert(game_drop_find_by_monster_and_item(&tables.drop, boss.id, drop.item) == at);
        printf("drops %d %s\n", drop.count, item_at(game_drop_follow_item(&tables, at)).name.data);
    }
}

int main(void) {
    static char memory[TABLES_BUDGET] __attribute__((aligned(16)));
    tcb_arena short_of_a_byte = {memory, sizeof memory - 1, 0, 0}, arena = {memory, sizeof memory, 0, 0};
    assert(game_load(&tables, read_from, "tables", &short_of_a_byte, NULL) == TCB_ERROR_ARENA_TOO_SMALL);
    assert(short_of_a_byte.used == 0 && tables.item.count == 0);
    assert(game_load(&tables, read_from, "tables", &arena, NULL) == TCB_OK && arena.used == TABLES_RESIDENT_BYTES);

    print_items();
    print_boss();
    game_festival_row festival;
    assert(game_festival_get(&tables.festival, 1, &festival));
    for (size_t day = 0; day != festival.daily_gifts.size; ++day) {
        const uint32_t gift = game_festival_follow_daily_gifts(&tables, 1, day);
        printf("gift %d\n", gift == TCB_NO_ROW ? 0 : item_at(gift).id);
    }
    game_level_row level;
    assert(game_level_get(&tables.level, game_level_find_by_level(&tables.level, 10), &level));
    printf("level 10 takes %lld\n", (long long)level.experience);
    return 0;
}
