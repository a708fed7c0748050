// Reads every shape of data. It is the same source in every layout.
#include "budget.h"
#include "tables.h"

#include "files.h"

enum { BARE, FULL };

static game_tables tables;

static const char *technique(uint32_t row) {
    game_technique_row found;
    return game_technique_get(&tables.technique, row, &found) ? found.name.data : "nothing";
}

static void print_effect(const char *when, const game_effect *effect, uint32_t taught) {
    game_damage damage;
    game_teach teach;
    printf("%s %d%%: ", when, effect->chance);
    if (game_effect_as_damage(effect, &damage)) {
        printf("damage %d towards %g", damage.amount, (double)damage.push.X);
    } else if (game_effect_as_teach(effect, &teach)) {
        printf("teach");
    } else {
        printf(effect->type == GAME_EFFECT_TYPE_FLEE ? "flee" : "case %d", effect->type);
    }
    printf(", teaches %s\n", technique(taught));
}

static void print_lists(const game_monster_row *monster) {
    game_move move;
    size_t at = 0;
    for (; game_monster_growth_moves_at(&tables.monster, FULL, at, &move); ++at) {
        const uint32_t row = game_growth_moves_technique_of_monster(&tables, &move);
        assert(row == game_monster_follow_growth_moves_technique(&tables, FULL, at) && move.note.value.data);
        printf("level %d: %s, %s, %g\n", move.level, technique(row), move.note.present ? move.note.value.data : "no note",
               (double)move.later);
    }
    assert(at == monster->growth.moves.size && !game_monster_growth_moves_at(&tables.monster, BARE, 0, &move));

    print_effect("on hit", &monster->on_hit, game_on_hit_technique_of_monster(&tables, monster));
    assert(game_monster_follow_on_hit_technique(&tables, FULL) == TCB_NO_ROW);
    game_effect step;
    for (at = 0; game_monster_combo_at(&tables.monster, FULL, at, &step); ++at) {
        print_effect("combo", &step, game_combo_technique_of_monster(&tables, &step));
        assert(game_combo_technique_of_monster(&tables, &step) == game_monster_follow_combo_technique(&tables, FULL, at));
    }
}

static void print_maps(const game_monster_row *monster) {
    const game_monster_table *monsters = &tables.monster;
    game_monster_drops_entry drop;
    game_monster_spots_entry spot;
    assert(!game_monster_drops_find(monsters, FULL, 6, &drop) && !game_monster_drops_contains(monsters, BARE, 9));
    assert(game_monster_drops_find(monsters, FULL, 9, &drop) && game_monster_spots_find(monsters, FULL, "den", 3, &spot));
    printf("drop %g, spot %g, %sin caves, %sin forests\n", (double)drop.value, (double)spot.value.Y,
           game_monster_biomes_contains(monsters, FULL, GAME_BIOME_CAVE) ? "" : "not ",
           game_monster_biomes_contains(monsters, FULL, GAME_BIOME_FOREST) ? "" : "not ");
    game_bag_coins_entry coins;
    assert(monster->prize.type == GAME_PRIZE_TYPE_BAG);
    assert(game_monster_prize_coins_find(monsters, FULL, GAME_BIOME_FOREST, &coins));
    assert(coins.value == -300 && monster->prize.names.size == 2);
}

static void check_constants(void) {
    const char party[GAME_MAX_PARTY] = {0};
    assert(sizeof party == 6 && GAME_MOST == UINT32_MAX && GAME_LEAST == INT64_MIN && GAME_GRAVITY == -9.8f);
    assert(GAME_START == GAME_BIOME_CAVE && GAME_OPENING == 864000000000 && GAME_SAVE.bytes[0] == 1);
    assert(strcmp(GAME_TITLE, "say \"é\" */") == 0 && sizeof(game_biome) == 1);
}

int main(void) {
    static char memory[TABLES_BUDGET] __attribute__((aligned(16)));
    tcb_arena short_of_a_byte = {memory, sizeof memory - 1, 0, 0}, arena = {memory, sizeof memory, 0, 0};
    assert(game_load(&tables, read_from, "tables", &short_of_a_byte, NULL) == TCB_ERROR_ARENA_TOO_SMALL);
    assert(game_load(&tables, read_from, "tables", &arena, NULL) == TCB_OK && arena.used == TABLES_RESIDENT_BYTES);
    check_constants();

    game_monster_row monster;
    assert(game_monster_get(&tables.monster, BARE, &monster) && monster.on_hit.type == 0 && monster.combo.size == 0);
    assert(game_monster_get(&tables.monster, FULL, &monster));
    const struct engine_vec2 at = monster.at;
    printf("mood %d, home %s, grade %s, at %g %g\n", monster.mood, game_biome_label(monster.home),
           game_grade_label(monster.grade), (double)at.X, (double)at.Y);
    print_lists(&monster);
    print_maps(&monster);
    printf("defaults %g %s %s %s\n", monster.later_speed, monster.later_title.data,
           technique(game_later_technique_of_monster(&tables, &monster)), game_biome_label(monster.later_home));
    assert(game_technique_find_by_rank(&tables.technique, 4000000000 + ((int64_t)1 << 32)) == TCB_NO_ROW);
    printf("rank 4000000000 is %s\n", technique(game_technique_find_by_rank(&tables.technique, 4000000000u)));

    game_marker_row marker;
    assert(game_marker_get(&tables.marker, 0, &marker) && marker.at.Y == 5);
    assert(game_marker_techniques_contains(&tables.marker, 0, 7) && game_marker_follow_techniques(&tables, 0, 0) == 1);
    return 0;
}
