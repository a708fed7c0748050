// Reads every shape of data. It is the same source in every layout.
#include "budget.hpp"
#include "tables.hpp"

#include "files.h"

using namespace game;

constexpr size_t bare = 0, full = 1;

static_assert(MaxParty == 6 && Most == UINT32_MAX && Least == INT64_MIN && Gravity == -9.8f && sizeof(Biome) == 1);
static_assert(Start == Biome::Cave && Opening.ticks == 864000000000 && Save.bytes[0] == 1 && Title == "say \"é\" */");
static_assert(std::is_same_v<Vec2, engine_vec2>);

template <class Found> static const char* name(const Found& technique) { return technique ? technique->name.c_str() : "nothing"; }

static void print_effect(const Tables& tables, const char* when, const Effect& effect) {
    printf("%s %d%%: ", when, effect.chance);
    switch (effect.type) {
        case EffectType::Damage: {
            const auto damage = effect.as<Damage>();
            printf("damage %d towards %g", damage->amount, damage->push.X);
            break;
        }
        case EffectType::Teach: printf("teach"); break;
        case EffectType::Flee: printf("flee"); break;
        default: printf("case %d", static_cast<int>(effect.type));
    }
    assert(effect.as<Flee>().has_value() == (effect.type == EffectType::Flee));
    assert(name(tables.technique_of(effect)) == name(tables.technique_of(effect.as<Teach>())));
    printf(", teaches %s\n", name(tables.technique_of(effect)));
}

template <class Row> static void print_lists(const Tables& tables, const Row& monster) {
    size_t at = 0;
    for (const auto& move : monster.growth.moves) {
        assert(name(tables.technique_of(move)) == name(tables.growth_moves_technique_of(monster, at++)));
        printf("level %d: %s, %s, %g\n", move.level, name(tables.technique_of(move)), move.note ? move.note->c_str() : "no note", move.later);
    }
    assert(!tables.growth_moves_technique_of(monster, at) && !tables.growth_moves_technique_of_monster(bare, 0));

    print_effect(tables, "on hit", monster.on_hit);
    assert(!tables.on_hit_technique_of(monster));
    at = 0;
    for (const auto& step : monster.combo) {
        print_effect(tables, "combo", step);
        assert(name(tables.technique_of(step)) == name(tables.combo_technique_of_monster(full, at++)));
    }
}

template <class Row> static void print_maps(const Row& monster) {
    assert(!monster.drops.find(6) && monster.drops.contains(5) && !monster.drops.contains((int64_t{1} << 32) + 5));
    const auto den = monster.spots.find("den");
    printf("drop %g, spot %g, %sin caves, %sin forests\n", *monster.drops.find(9), den->Y, monster.biomes.contains(Biome::Cave) ? "" : "not ",
           monster.biomes.contains(Biome::Forest) ? "" : "not ");
    const auto bag = monster.prize.template as<Bag>();
    assert(bag && *bag->coins.find(Biome::Forest) == -300 && bag->names.size() == 2 && bag->names[1] == "b");
}

int main() {
    alignas(16) static std::byte memory[TABLES_BUDGET];
    tcb::Arena short_of_a_byte{memory, sizeof memory - 1}, arena{memory};
    assert(!tcb::load_all<Tables>(Folder{"tables"}, short_of_a_byte));
    const auto loaded = tcb::load_all<Tables>(Folder{"tables"}, arena);
    assert(loaded && arena.used() == TABLES_RESIDENT_BYTES);
    const Tables& tables = *loaded;

    const auto empty = tables.monster[bare], monster = tables.monster[full];
    assert(empty.on_hit.type == EffectType{} && empty.combo.empty() && !empty.drops.contains(9) && !empty.prize.as<Bag>());
    printf("mood %d, home %s, grade %s, at %g %g\n", monster.mood, label(monster.home).data(), label(monster.grade).data(), monster.at.X,
           monster.at.Y);
    print_lists(tables, monster);
    print_maps(monster);
    printf("defaults %g %s %s %s\n", monster.later_speed, monster.later_title.c_str(), name(tables.later_technique_of(monster)),
           label(monster.later_home).data());
    printf("rank 4000000000 is %s\n", name(tables.technique_by_rank(4000000000u)));
    assert(tables.technique_by_rank(1) && !tables.technique_by_rank((int64_t{1} << 32) + 1));

    const auto marker = tables.marker[0];
    assert(marker.at.Y == 5 && marker.techniques.contains(7) && tables.techniques_of(marker, 0)->id == 7);
}
