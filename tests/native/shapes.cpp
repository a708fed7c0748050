// Hand-written rows with records, lists, variants, maps, sets, narrow numbers and defaults, in every layout.
#include <algorithm>
#include <tcb.hpp>

#include "support.hpp"

namespace {

using tcb::Layout;

enum class Rarity : int32_t { common, rare = 2 };
enum class Weather : uint8_t { sun = 1, rain, fog };

struct Bite {
    uint16_t damage;
};

struct Heal {
    int16_t health;
};

struct Trick {
    enum Type : int8_t { bites = 1, heals = 2 } type;
    Bite bite;
    Heal heal;

    template <class Case> auto as() const { return tcb::as<Case>(type, tcb::when(bites, bite), tcb::when(heals, heal)); }
};

// The file lacks the last three.
struct Gift {
    uint8_t level;
    uint32_t item;
    tcb::Optional<tcb::Str> note;
    double weight;
    int32_t wrapping;
};

struct Companion {
    tcb::List<Gift> gifts;
    uint16_t id;
    Rarity rarity;
    tcb::Set<Weather> likes;
    Trick trick;
    tcb::Map<tcb::Str, float> luck;
    tcb::List<Gift> unlisted;
};

constexpr auto tcb_describe(tcb::Type<Companion>) {
    return tcb::describe("Companion",
                         {TCB_LIST_FIELD(Companion, gifts, level, 14), TCB_LIST_FIELD(Companion, gifts, item, 15),
                          TCB_LIST_FIELD(Companion, gifts, note, 90), TCB_LIST_FIELD(Companion, gifts, weight, 91).with_default(2),
                          TCB_LIST_FIELD(Companion, gifts, wrapping, 92), TCB_LIST_FIELD(Companion, luck, key, 12),
                          TCB_LIST_FIELD(Companion, luck, value, 13), TCB_FIELD(Companion, id, 1),
                          TCB_FIELD(Companion, rarity, 3).stored_i32(), TCB_FIELD(Companion, likes, 5)},
                         {tcb::Key{1}, tcb::Key{15}, tcb::Key{5}.many()});
}

// Without lists or arrays, its rows can be copied in every layout.
struct Plain {
    uint16_t id;
    Trick trick;
    tcb::Str title;
    tcb::Uuid scene;
    tcb::Optional<int8_t> mood;
    Weather weather;
    uint32_t lantern;
};

constexpr tcb::Uuid first_scene{{1, 2, 3}};

constexpr auto tcb_describe(tcb::Type<Plain>) {
    return tcb::describe("Plain",
                         {TCB_FIELD(Plain, id, 1), TCB_FIELD(Plain, trick.type, 8), TCB_FIELD(Plain, trick.bite.damage, 10),
                          TCB_FIELD(Plain, trick.heal.health, 11), TCB_FIELD(Plain, title, 90).with_default("pet"),
                          TCB_FIELD(Plain, scene, 91).with_default(first_scene), TCB_FIELD(Plain, mood, 92).with_default(-128),
                          TCB_FIELD(Plain, weather, 93).with_default(Weather::fog), TCB_FIELD(Plain, lantern, 94).with_default(4000000000u)},
                         {tcb::Key{1}.hashed(), tcb::Key{8, 11}, tcb::Key{94, 1}, tcb::Key{11}.ordered()});
}

struct Item {
    uint16_t id;
};

constexpr auto tcb_describe(tcb::Type<Item>) { return tcb::describe("Item", {TCB_FIELD(Item, id, 1)}, {tcb::Key{1}}); }

static_assert(tcb::schema<Item>.shapes == nullptr, "a row without them does not link their code");

// Two gifts have one level, and an id does not fit a byte.
struct Wrong {
    tcb::Map<uint8_t, int32_t> gifts;
};
struct Cut {
    uint8_t id;
};

constexpr auto tcb_describe(tcb::Type<Wrong>) {
    return tcb::describe("Wrong", {TCB_LIST_FIELD(Wrong, gifts, key, 14), TCB_LIST_FIELD(Wrong, gifts, value, 15)});
}
constexpr auto tcb_describe(tcb::Type<Cut>) { return tcb::describe("Cut", {TCB_FIELD(Cut, id, 1)}); }

Bytes file(const char* name) { return read_file(std::string("examples/data/tables/") + name + ".tcb"); }

template <Layout L> void lists_are_read(tcb::Arena& arena) {
    const auto pets = *tcb::load<Companion, L>(file("Companion"), arena);
    const auto items = *tcb::load<Item, L>(file("Item"), arena);
    const NoAllocations none;
    EXPECT(pets.size() == 3 && pets.find_row(40000) == 2 && pets.find_row(40000 - 65536) == tcb::no_row);
    EXPECT(pets.template find_row<1>(1011) == 1 && pets.template find_rows<2>(Weather::fog)[0] == 0);
    EXPECT(pets.column(&Companion::rarity)[1] == Rarity::rare);

    // The table and the column are gone when these are read.
    const auto gifts = decltype(pets){pets}.column(&Companion::gifts)[0];
    EXPECT(gifts.size() == 3 && gifts[2].level == 40 && gifts[2].item == 1005 && pets.column(&Companion::gifts)[2].empty());
    EXPECT(pets.column(&Companion::gifts)[1][0].item == 1011 && pets.column(&Companion::unlisted).empty());
    for (const Gift& gift : gifts) EXPECT(items.find(gift.item) && !gift.note && gift.weight == 2 && gift.wrapping == 0);
    EXPECT(std::partition_point(gifts.begin(), gifts.end(), [](const Gift& gift) { return gift.level < 2; }) - gifts.begin() == 2);

    const auto given = pets.column(&Companion::gifts, &Gift::item);
    EXPECT(given[0].size() == 3 && given[0][1] == 1009 && given[1][0] == 1011 && given[2].empty() && given.in_file());
    EXPECT(pets.column(&Companion::gifts, &Gift::level)[1][0] == 2 && !pets.column(&Companion::gifts, &Gift::weight).in_file());
    EXPECT(pets.column(&Companion::unlisted, &Gift::item).empty());
    EXPECT(tcb::check_references(pets, items, tcb::key<0>, &Companion::gifts, &Gift::item));
    EXPECT(tcb::check_references(pets, items, tcb::key<0>, &Companion::gifts, &Gift::level).error().status == TCB_ERROR_DANGLING_REFERENCE);

    const auto luck = pets.column(&Companion::luck);
    EXPECT(*luck[0].find("belfry") == 2 && luck[0].find("summit").value_or(1) == 1 && luck[2].contains("summit") && luck[1].empty());
    const auto likes = pets.column(&Companion::likes);
    EXPECT(likes[0].contains(Weather::fog) && !likes[0].contains(Weather::sun) && likes[1][0] == Weather::sun);

    // A zero is a key like any other, unless it stands in for a column.
    const int32_t zero = 0, one = 1;
    EXPECT(pets.template has_mere_zeroes<4>() && !pets.template has_mere_zeroes<3>() && !pets.template has_mere_zeroes<1>());
    EXPECT(tcb::detail::shared_reference(&zero, {false, false}) && !tcb::detail::shared_reference(&zero, {false, true}));
    EXPECT(tcb::detail::shared_reference(&one, {false, true}));
}

template <Layout L> void variants_and_defaults_are_read(tcb::Arena& arena) {
    const auto pets = *tcb::load<Plain, L>(file("Companion"), arena);
    EXPECT(pets.size() == 3);
    const Plain wick = *pets.find(1), mote = *pets.find(40000);
    EXPECT((*wick.trick.as<Bite>()).damage == 300 && !wick.trick.as<Heal>() && (*mote.trick.as<Heal>()).health == 900);
    EXPECT(mote.title == "pet" && mote.scene == first_scene && *mote.mood == -128 && mote.weather == Weather::fog);
    EXPECT(pets.template find_row<1>(Trick::heals, 15) == 1 && pets.template find_row<1>(Trick::heals, 65536 + 15) == tcb::no_row);
    EXPECT(pets.template find_row<2>(mote.lantern, 2) == 1 && pets.template row_at_most<3>(899) == 1);
}

template <Layout L> void every_shape_is_read() {
    alignas(16) static std::byte memory[32 << 10];
    tcb::Arena arena{memory};
    lists_are_read<L>(arena);
    variants_and_defaults_are_read<L>(arena);
    EXPECT(tcb::load<Wrong, L>(file("Companion"), arena).error().status == TCB_ERROR_DUPLICATE_ELEMENT);
    EXPECT(tcb::load<Cut, L>(file("Companion"), arena).error().status == TCB_ERROR_OUT_OF_RANGE);
}

}  // namespace

int main() {
    every_shape_is_read<Layout::rows>();
    every_shape_is_read<Layout::columns>();
    every_shape_is_read<Layout::compact>();
}
