// Looks items up by every kind of key and reference. It is the same source in every layout.
#include "budget.hpp"
#include "tables.hpp"

#include "files.h"

using namespace game;

static void one(const decltype(Tables::item)::Found& item) { printf(" %d", item ? item->id : -1); }

template <class Matches> static void all(const Matches& items) {
    for (const auto& item : items) printf(" %d", item.id);
}

static void print_keys(const Tables& tables) {
    printf("at most"), one(tables.item_at_most_weight(0.1f)), one(tables.item_at_most_weight(-2));
    printf("\nat least"), one(tables.item_at_least_weight(3)), one(tables.item_at_least_weight(8));
    printf("\nbetween"), all(tables.item_between_weight(-1, 2.5));
    printf("\nin a shop"), one(tables.item_at_most_shop_and_price("forge", 85));
    one(tables.item_at_least_shop_and_price("forge", 91)), all(tables.item_between_shop_and_price("forge", 0, 100));
    printf("\ncursed"), all(tables.item_by_cursed(true));
    printf("\nin caves"), all(tables.item_by_biomes("cave"));
    printf("\nin a slot"), one(tables.item_by_slot(1)), one(tables.item_by_slot(0));
    assert(tables.item_row_at_most_weight(3) == 0 && tables.item_row_at_least_weight(3) == 2);
    assert(tables.item_rows_between_weight(0, 1)[0] == 3 && tables.item.row_at_most<2>(0.1) == 3);
}

static void print_references(const Tables& tables) {
    const auto full = tables.chest[0], bare = tables.chest[1];
    printf("\nitem"), one(tables.item_of(full));
    printf("\nkey"), one(tables.key_of(full)), one(tables.key_of(bare));
    printf("\nshop"), all(tables.shop_of(full)), all(tables.shop_of(bare));
    printf("\npair"), one(tables.pair_of(full, 0)), one(tables.pair_of(full, 1));
    printf("\nbiomes");
    for (size_t at = 0; at != full.biomes->size(); ++at) all(tables.biomes_of(full, at)), printf(" /");
    printf("\nlater"), one(tables.later_of(full));
    assert(!tables.pair_of(full, 2) && tables.biomes_of(full, 3).empty() && tables.biomes_of(bare, 0).empty());
    assert(tables.item_of(tables.chest.at(1)) && !tables.item_of(tables.chest.at(2)));
    assert(tables.item_of_chest(size_t{1}) && !tables.item_of_chest(tcb::no_row) && !Tables{}.key_of(full));

    for (const tcb::Str nothing : {*bare.shop, bare.later_names[1], *(*bare.notes)[0], *(*full.notes)[1]}) {
        assert(nothing.data() && !*nothing.data() && nothing.empty());
    }
}

int main() {
    alignas(16) static std::byte memory[TABLES_BUDGET], spare[1 << 16];
    tcb::Arena arena{memory}, more{spare};
    const auto loaded = tcb::load_all<Tables>(Folder{"tables"}, arena);
    assert(loaded && arena.used() == TABLES_RESIDENT_BYTES);
    Tables tables = *loaded;
    print_keys(tables);
    print_references(tables);

    using Items = decltype(tables.item);
    tables.item = *tcb::load_all<Items>(Folder{"grown"}, more);
    printf("\nreloaded"), one(tables.item_of(tables.chest[0]));
    tables.item = *tcb::load_all<Items>(Folder{"shrunk"}, more);
    const auto checked = tcb::check_references(tables.chest, tables.item, tcb::key<0>, &Chest::item);
    assert(!checked && !tables.item_of(tables.chest[0]));
    printf("\n%s\n", checked.error().message().c_str());
}
