// Reads the example game through generated code. It is the same source in every layout.
#include "budget.hpp"
#include "tables.hpp"

#include "files.h"

using namespace game;

int main() {
    alignas(16) static std::byte memory[TABLES_BUDGET];
    tcb::Arena short_of_a_byte{memory, sizeof memory - 1}, arena{memory};
    assert(!tcb::load_all<Tables>(Folder{"tables"}, short_of_a_byte));
    const auto loaded = tcb::load_all<Tables>(Folder{"tables"}, arena);
    assert(loaded && arena.used() == TABLES_RESIDENT_BYTES);
    const Tables& tables = *loaded;

    const auto sword = tables.item_by_id(1001), upgrade = tables.upgrade_of_item(tables.item_row_by_id(1001));
    printf("%s is %s and becomes %s\n", sword->name.c_str(), label(sword->rarity).data(), upgrade->name.c_str());
    assert((*tables.item_by_code(upgrade->code)).id == upgrade->id && !tables.item_by_id(7));
    size_t legendary = 0, tags = 0;
    for (const auto& item : tables.item) legendary += item.rarity == Rarity::Legendary, tags += item.tags.size();
    assert(sword->tags[1] == "blade" && sword->price.value_or(0) == 12 && !(*tables.item_by_id(1003)).price);
    printf("%zu of %zu items are legendary, with %zu tags in all\n", legendary, tables.item.size(), tags);

    size_t row = 0;
    while (!has(tables.monster[row].traits, Traits::Boss | Traits::Undead)) ++row;
    const auto boss = tables.monster[row];
    const auto zone = tables.zone_of_monster(row);
    const tcb::Str music = tables.zone.column(&Zone::music).string(zone->music);
    assert(zone->entrance[2] == -75);
    printf("%s has %d health, in %s with %s, one of %zu\n", boss.name.c_str(), boss.stats.health, zone->name.c_str(),
           music.c_str(), tables.monster_by_zone(zone->code).size());
    for (size_t drop : tables.drop_rows_by_monster(boss.id)) {
        assert(tables.drop_row_by_monster_and_item(boss.id, tables.drop[drop].item) == drop);
        printf("drops %d %s\n", tables.drop[drop].count, (*tables.item_of(tables.drop[drop])).name.c_str());
    }
    for (size_t day = 0; day != tables.festival[1].daily_gifts.size(); ++day) {
        const auto gift = tables.daily_gifts_of(tables.festival[1], day);
        printf("gift %d\n", gift ? gift->id : 0);
    }
    printf("level 10 takes %lld\n", static_cast<long long>(tables.level_by_level(10)->experience));
}
