// The tables of examples/data/schema.toml.
#pragma once

#include <tcb.hpp>

namespace lanternfall {

enum class Rarity : int32_t {
    Common = 0,
    Uncommon = 1,
    Rare = 2,
    Legendary = 3,
};

// The value's name; empty for one that the schema does not have.
constexpr std::string_view label(Rarity value) {
    switch (value) {
        case Rarity::Common: return "Common";
        case Rarity::Uncommon: return "Uncommon";
        case Rarity::Rare: return "Rare";
        case Rarity::Legendary: return "Legendary";
    }
    return {};
}

enum class Slot : int32_t {
    None = 0,
    Hand = 1,
    Body = 2,
    Trinket = 3,
};

enum class Traits : int64_t {
    Flying = 1 << 0,
    Undead = 1 << 1,
    Aquatic = 1 << 2,
    Boss = 1 << 3,
};

// Whether `set` has all of `flags`.
constexpr bool has(Traits set, Traits flags) {
    return (static_cast<int64_t>(set) & static_cast<int64_t>(flags)) == static_cast<int64_t>(flags);
}

struct Item {
    int32_t id;
    tcb::Str code;
    tcb::Str name;
    Rarity rarity;
    Slot slot;
    tcb::Optional<int32_t> price;
    float weight;
    bool stackable;
    tcb::Array<tcb::Str> tags;
    tcb::Optional<int32_t> upgrade;
};

constexpr auto tcb_describe(tcb::Type<Item>) {
    return tcb::describe("Item",
                         {
                             TCB_FIELD(Item, id, 1).required(),
                             TCB_FIELD(Item, code, 2).required(),
                             TCB_FIELD(Item, name, 3),
                             TCB_FIELD(Item, rarity, 4),
                             TCB_FIELD(Item, slot, 6),
                             TCB_FIELD(Item, price, 7),
                             TCB_FIELD(Item, weight, 8),
                             TCB_FIELD(Item, stackable, 9),
                             TCB_FIELD(Item, tags, 10),
                             TCB_FIELD(Item, upgrade, 11),
                         },
                         {tcb::Key{1}, tcb::Key{2}});
}

struct Zone {
    tcb::Str code;
    tcb::Str name;
    tcb::Code32 music;
    float entrance[3];
    tcb::Uuid scene;
};

constexpr auto tcb_describe(tcb::Type<Zone>) {
    return tcb::describe("Zone",
                         {
                             TCB_FIELD(Zone, code, 1).required(),
                             TCB_FIELD(Zone, name, 2),
                             TCB_FIELD(Zone, music, 3),
                             TCB_FIELD(Zone, entrance, 4),
                             TCB_FIELD(Zone, scene, 5),
                         },
                         {tcb::Key{1}});
}

struct Monster {
    struct Stats {
        int32_t health;
        int32_t attack;
        float speed;
    };

    int32_t id;
    tcb::Str name;
    tcb::Str zone;
    Stats stats;
    Traits traits;
    tcb::Duration respawn;
};

constexpr auto tcb_describe(tcb::Type<Monster>) {
    return tcb::describe("Monster",
                         {
                             TCB_FIELD(Monster, id, 1).required(),
                             TCB_FIELD(Monster, name, 2),
                             TCB_FIELD(Monster, zone, 3),
                             TCB_FIELD(Monster, stats.health, 4),
                             TCB_FIELD(Monster, stats.attack, 5),
                             TCB_FIELD(Monster, stats.speed, 6),
                             TCB_FIELD(Monster, traits, 7),
                             TCB_FIELD(Monster, respawn, 8),
                         },
                         {tcb::Key{1}, tcb::Key{3}.many()});
}

struct Drop {
    int32_t monster;
    int32_t item;
    double chance;
    int32_t count;
};

constexpr auto tcb_describe(tcb::Type<Drop>) {
    return tcb::describe("Drop",
                         {
                             TCB_FIELD(Drop, monster, 1),
                             TCB_FIELD(Drop, item, 2),
                             TCB_FIELD(Drop, chance, 3),
                             TCB_FIELD(Drop, count, 4),
                         },
                         {tcb::Key{1, 2}, tcb::Key{1}.many()});
}

struct Festival {
    int32_t id;
    tcb::Str name;
    tcb::Date starts;
    tcb::Optional<tcb::Date> ends;
    tcb::Optional<tcb::Str> zone;
    tcb::Array<tcb::Optional<int32_t>> daily_gifts;
};

constexpr auto tcb_describe(tcb::Type<Festival>) {
    return tcb::describe("Festival",
                         {
                             TCB_FIELD(Festival, id, 1).required(),
                             TCB_FIELD(Festival, name, 2),
                             TCB_FIELD(Festival, starts, 3),
                             TCB_FIELD(Festival, ends, 4),
                             TCB_FIELD(Festival, zone, 5),
                             TCB_FIELD(Festival, daily_gifts, 6),
                         },
                         {tcb::Key{1}});
}

struct Level {
    int32_t level;
    int64_t experience;
    int32_t health;
};

constexpr auto tcb_describe(tcb::Type<Level>) {
    return tcb::describe("Level",
                         {
                             TCB_FIELD(Level, level, 1).required(),
                             TCB_FIELD(Level, experience, 2),
                             TCB_FIELD(Level, health, 3),
                         },
                         {tcb::Key{1}});
}

// Every table and every reference, for tcb::load_all or tcb::Loader.
struct Tables {
    tcb::Table<Item> item;
    tcb::Table<Zone> zone;
    tcb::Table<Monster> monster;
    tcb::Table<Drop, tcb::Layout::columns> drop;
    tcb::Table<Festival> festival;
    tcb::Table<Level, tcb::Layout::compact> level;

    // By the number of the row that refers.
    tcb::Links item_upgrade;
    tcb::Links monster_zone;
    tcb::Links drop_monster;
    tcb::Links drop_item;
    tcb::Links festival_zone;
    tcb::Links festival_daily_gifts;

    auto item_by_id(int32_t id) const { return item.find<0>(id); }
    auto item_by_code(std::string_view code) const { return item.find<1>(code); }
    auto zone_by_code(std::string_view code) const { return zone.find<0>(code); }
    auto monster_by_id(int32_t id) const { return monster.find<0>(id); }
    auto monster_by_zone(std::string_view code) const { return monster.find_all<1>(code); }
    auto drop_by_monster_item(int32_t monster_id, int32_t item_id) const { return drop.find<0>(monster_id, item_id); }
    auto drop_by_monster(int32_t monster_id) const { return drop.find_all<1>(monster_id); }
    auto festival_by_id(int32_t id) const { return festival.find<0>(id); }
    auto level_by_level(int32_t number) const { return level.find<0>(number); }

    template <class Stages> void list(Stages& stages) {
        stages.table(item);
        stages.table(zone);
        stages.table(monster);
        stages.table(drop);
        stages.table(festival);
        stages.table(level);
        stages.link(item_upgrade, item, item, tcb::key<0>, &Item::upgrade);
        stages.link(monster_zone, monster, zone, tcb::key<0>, &Monster::zone);
        stages.link(drop_monster, drop, monster, tcb::key<0>, &Drop::monster);
        stages.link(drop_item, drop, item, tcb::key<0>, &Drop::item);
        stages.link(festival_zone, festival, zone, tcb::key<0>, &Festival::zone);
        stages.link(festival_daily_gifts, festival, item, tcb::key<0>, &Festival::daily_gifts);
    }
};

}  // namespace lanternfall
