// A small game: seven related tables in static memory, loaded over frames and reloaded while in use.
//
//   tcb gen examples/data/schema.toml --lang cpp --namespace lanternfall -o examples/game/tables.hpp
//   game examples/data/tables
#include <cstdio>

#include "tables.hpp"

using namespace lanternfall;

namespace {

// `tcb budget` prints what the tables need. A reload takes a second arena of the same size.
constexpr size_t table_budget = 16 << 10;
// Tiny, so that these small tables take a few frames. A real game would allow tens of thousands of units.
constexpr size_t work_per_frame = 500;

// Reads each table into one buffer, which is free again once that table is loaded.
struct Folder {
    const char* path;

    tcb::Bytes operator()(const char* table) const {
        static std::byte buffer[8 << 10];
        char name[512];
        std::snprintf(name, sizeof name, "%s/%s.tcb", path, table);
        std::FILE* file = std::fopen(name, "rb");
        if (!file) return std::perror(name), tcb::Bytes{};
        const size_t size = std::fread(buffer, 1, sizeof buffer, file);
        std::fclose(file);
        return {buffer, size};
    }
};

alignas(16) std::byte memory[2][table_budget];
tcb::Arena live{memory[0]}, spare{memory[1]};
Tables tables;

// Loads into the spare arena while frames go on, so a failure never harms the tables in use.
template <class Frame> bool reload(Folder folder, Frame run_frame) {
    spare.rewind();
    tcb::Loader<Tables, Folder> loader{folder, spare};
    int frames = 1;
    for (; !loader.step(work_per_frame); ++frames) run_frame();

    const auto loaded = loader.finish();
    if (!loaded) {
        std::printf("Not loaded: %s\n", loaded.error().message().c_str());
        return false;
    }
    tables = *loaded;
    swap(live, spare);
    std::printf("Loaded %zu bytes of tables over %d frames.\n", live.used(), frames);
    return true;
}

// The hero holds keys, not pointers, and so outlives a reload.
struct Hero {
    int32_t level = 1;
    int64_t experience = 0;
    int32_t weapon = 1001;
};

void fight(Hero& hero, const Monster& monster) {
    hero.experience += monster.stats.health;
    // Level is compact and Drop lies in columns, yet both read like rows.
    if (const auto reached = tables.level_at_most_experience(hero.experience)) hero.level = reached->level;
}

void explore(Hero& hero, const Zone& zone) {
    std::printf("%s (%s music)\n", zone.name.c_str(), tables.zone.column(&Zone::music).string(zone.music).c_str());
    for (const Monster& monster : tables.monster_by_zone(zone.code)) {
        fight(hero, monster);
        std::printf("  %s%s\n", monster.name.c_str(), has(monster.traits, Traits::Boss) ? ", a boss" : "");
        for (const Drop& drop : tables.drop_by_monster(monster.id)) {
            std::printf("    %3.0f%% %s\n", 100 * drop.chance, tables.item_of(drop)->name.c_str());
        }
    }
}

void greet(const Hero& hero, const Companion& pet) {
    const engine::Vec2 perch = pet.perch;
    std::printf("%s perches at %g, %g%s, with luck %g in the marsh.\n", pet.name.c_str(), perch.x, perch.y,
                pet.likes.contains(Weather::Fog) ? " in the fog" : "", pet.luck.find("marsh").value_or(1));
    if (const auto bite = pet.trick.as<Bite>()) std::printf("  bites for %d, %d%% of the time\n", bite->damage, pet.trick.chance);
    for (const Gift& gift : pet.gifts) {
        if (gift.level <= hero.level) std::printf("  brings %s\n", tables.item_of(gift)->name.c_str());
    }
}

void visit_smith(Hero& hero) {
    if (const Item* better = tables.upgrade_of(tables.item_by_id(hero.weapon))) {
        hero.weapon = better->id;
        std::printf("At level %d the smith forges %s.\n", hero.level, better->name.c_str());
    }
}

}  // namespace

int main(int count, char** arguments) {
    const Folder folder{count > 1 ? arguments[1] : "examples/data/tables"};
    if (!reload(folder, [] { /* draw the loading screen */ })) return 1;

    Hero hero;
    for (const Zone& zone : tables.zone) explore(hero, zone);
    for (int id = 1; id <= MaxCompanions; ++id) {
        if (const Companion* pet = tables.companion_by_id(id)) greet(hero, *pet);
    }
    visit_smith(hero);

    // A designer has saved a sheet. The hero keeps fighting on the old tables until the new ones are whole.
    reload(count > 2 ? Folder{arguments[2]} : folder, [&] {
        if (const Monster* rat = tables.monster_by_id(1)) fight(hero, *rat);
    });
    visit_smith(hero);
}
