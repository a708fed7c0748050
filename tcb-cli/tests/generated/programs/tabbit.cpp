// Reads Tabbit's files through a schema that was drafted from their sheets.
#include "tables.hpp"

#include "files.h"

using namespace game;

template <class Found> static const char* name(const Found& row) { return row ? row->name.c_str() : "nothing"; }

int main() {
    alignas(16) static std::byte memory[1 << 16];
    tcb::Arena arena{memory};
    const auto loaded = tcb::load_all<Tables>(Folder{"tables"}, arena);
    assert(loaded);
    const Tables& tables = *loaded;
    static_assert(BalanceMaxStack == 99);

    for (const auto& entry : tables.shop_entry) {
        const auto potion = tables.potion_id_of(entry);
        printf("%s has %d of %s, which is %s\n", name(tables.shop_id_of(entry)), entry.stock, name(potion), label(potion->rarity).data());
    }
    for (const auto& craft : tables.craft) {
        printf("%s from ", name(tables.result_of(craft)));
        for (size_t at = 0; at != craft.parts.size(); ++at) printf("%s, ", name(tables.parts_of(craft, at)));
        printf("or else %s\n", name(tables.substitute_of(craft)));
    }
    for (const auto& skill : tables.skill) {
        if (const auto hit = skill.effect.as<DamageEffect>()) printf("%s deals %d\n", skill.name.c_str(), hit->damage);
    }
    const auto quest = tables.quest_by_index(3);
    printf("%s gives", name(quest));
    for (const auto& reward : (*quest).reward) printf(" %dx%d", reward.id, reward.count);
    const auto deck = tables.deck[1];
    const auto marker = tables.marker[0];
    printf("\n%s at %g, tint %d\n", deck.slot[0].label.c_str(), marker.pos.y, marker.tint.g);
}
