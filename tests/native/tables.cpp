// tcb.hpp, on the example tables: the same reading code in every layout, keys, references, errors and arenas.
#include <algorithm>
#include <map>
#include <tcb.hpp>
#include <thread>

#include "support.hpp"

namespace {

using tcb::Layout;

enum class Rarity : int32_t { common };

struct Item {
    struct Names {
        tcb::Str code, shown;
    };

    int64_t id;
    Names names;
    Rarity rarity;
    tcb::Optional<int32_t> price, upgrade;
    double weight;
    bool stackable;
    tcb::Str added;
    int32_t unlisted;
};

constexpr auto tcb_describe(tcb::Type<Item>) {
    return tcb::describe("Item",
                         {TCB_FIELD(Item, id, 1), TCB_FIELD(Item, names.code, 2), TCB_FIELD(Item, names.shown, 3),
                          TCB_FIELD(Item, rarity, 4), TCB_FIELD(Item, price, 7), TCB_FIELD(Item, upgrade, 11),
                          TCB_FIELD(Item, weight, 8), TCB_FIELD(Item, stackable, 9), TCB_FIELD(Item, added, 99)},
                         {tcb::Key{1}, tcb::Key{2}, tcb::Key{4}.many(), tcb::Key{9, 4}.many().hashed()});
}

struct Zone {
    tcb::Code8 music;
    std::array<float, 3> entrance;
    tcb::Uuid scene;
};

constexpr auto tcb_describe(tcb::Type<Zone>) {
    return tcb::describe("Zone", {TCB_FIELD(Zone, music, 3), TCB_FIELD(Zone, entrance, 4), TCB_FIELD(Zone, scene, 5)},
                         {tcb::Key{5}, tcb::Key{3}.many()});
}

struct Festival {
    tcb::Date starts;
    tcb::Array<tcb::Optional<int32_t>> gifts;
};

constexpr auto tcb_describe(tcb::Type<Festival>) {
    return tcb::describe("Festival", {TCB_FIELD(Festival, starts, 3), TCB_FIELD(Festival, gifts, 6)});
}

// One required field that is also a unique key, unless it cannot be one.
template <class T, uint32_t Tag> struct One {
    T value;
};

template <class T, uint32_t Tag> constexpr auto tcb_describe(tcb::Type<One<T, Tag>>) {
    using Row = One<T, Tag>;
    constexpr auto field = TCB_FIELD(Row, value, Tag).required();
    if constexpr (std::is_integral_v<T>) return tcb::describe("One", {field}, {tcb::Key{Tag}});
    else return tcb::describe("One", {field});
}

std::map<std::string_view, Bytes> files;

tcb::Bytes file(const char* name) { return files.at(name); }

template <Layout L> struct Tables {
    tcb::Table<Item, L> items;
    tcb::Table<Zone, L> zones;
    tcb::Table<Festival, L> festivals;

    template <class Stages> void list(Stages& stages) {
        stages.table(items);
        stages.table(zones);
        stages.table(festivals);
        stages.reference(items, items, tcb::key<0>, &Item::upgrade);
        stages.reference(festivals, items, tcb::key<0>, &Festival::gifts);
    }
};

template <class Range> bool holds(const Range& range, std::initializer_list<size_t> expected) {
    return std::equal(range.begin(), range.end(), expected.begin(), expected.end());
}

template <Layout L> void read(const Tables<L>& tables) {
    const auto& [items, zones, festivals] = tables;
    const auto sword = items.find(1003);
    EXPECT(sword && sword->names.shown == "불꽃검" && !sword->price && sword->weight == 3 && sword->unlisted == 0);
    EXPECT(static_cast<int32_t>(sword->rarity) == 3 && sword->added.empty());
    EXPECT(!items.find(1000) && !items.find(1013) && !items.find(INT64_MIN) &&
           !items.find(int64_t{1001} + (int64_t{1} << 32)) && !items.template find<1>(""));
    EXPECT(*items.template find<1>("oil")->price == 3 && items.template find_row<1>(std::string_view{}) == tcb::no_row);
    EXPECT(holds(items.template find_rows<2>(Rarity{2}), {4, 6, 10}) && items.template find_all<2>(9).empty());
    EXPECT(holds(items.template find_rows<3>(true, Rarity::common), {7, 9}));
    EXPECT(items.template find_all<3>(true, 2)[0].id == 1011 && items.template find_row<3>(true, 2) == 10);

    int32_t worth = 0, prices[4];
    for (const Item& item : items) worth += item.price.value_or(0);
    for (const auto& price : items.column(&Item::price)) worth += price.value_or(0);
    EXPECT(worth == 2 * 2174);
    EXPECT(items.column(&Item::price).unpack(3, prices, 4) == 4 && prices[0] == 8 && prices[3] == 620);
    EXPECT(items.column(&Item::names, &Item::Names::shown)[7] == "Lamp Oil" && items.column(&Item::unlisted).empty());
    EXPECT(items.column(&Item::id).in_file() && !items.column(&Item::added).in_file());

    EXPECT(zones[1].entrance == std::array<float, 3>{120.5, -2, 48} && zones.column(&Zone::entrance)[2][1] == -14.25);
    EXPECT(zones.column(&Zone::music).string(zones[1].music) == "uneasy" && zones[1].music == zones[2].music);
    EXPECT(zones.find_row(zones[2].scene) == 2 && zones[0].scene.bytes[0] == 0x1e);
    EXPECT(holds(zones.template find_rows<1>("uneasy"), {1, 2}));

    const auto lists = festivals.column(&Festival::gifts);
    EXPECT(lists[1].size() == 5 && *lists[1][2] == 1009 && !lists[1][3]);
    EXPECT(festivals.column(&Festival::starts)[0].unix_seconds() == 1805500800);
    EXPECT(items.find_row(lists[1][2]) == 8 && items.find_row(lists[1][3]) == tcb::no_row);
    EXPECT(items.find(items[0].upgrade)->id == 1002 && !items.find(items[2].upgrade));
}

template <Layout L> void a_layout_loads_and_reads() {
    NoAllocations none;
    alignas(16) std::byte memory[16 << 10];
    tcb::Arena arena{memory + 1, sizeof memory - 1};
    const auto whole = tcb::load_all<Tables<L>>(file, arena);
    EXPECT(whole.error().message().view() == "no error");

    // A failed load and a cancelled one leave the arena, and the tables before them, as they were.
    const size_t mark = arena.mark();
    const auto failed = tcb::load_all<Tables<L>>([](const char* name) { return *name == 'F' ? "" : file(name); }, arena);
    EXPECT(!failed && failed->items.empty() && arena.used() == mark);
    using Loader = tcb::Loader<Tables<L>, tcb::Bytes (*)(const char*)>;
    for (Loader cancelled{file, arena}; arena.used() == mark;) EXPECT(!cancelled.step(1));
    EXPECT(arena.used() == mark);

    Loader loader{file, arena};
    int steps = 0;
    while (!loader.step(1)) ++steps;
    EXPECT(steps > 20 && arena.used() == 2 * mark - 15);
    read(*whole);
    read(*loader.finish());

    arena.rewind();
    const auto measured = tcb::measure<Item, L>(file("Item"), arena);
    tcb::Arena tight{memory, measured->peak - 1}, exact{memory, measured->peak};
    EXPECT(tcb::load<Item, L>(file("Item"), tight).error().status == TCB_ERROR_ARENA_TOO_SMALL && tight.used() == 0);
    EXPECT(tcb::load<Item, L>(file("Item"), exact)->size() == 12 && exact.used() == measured->resident);

    // Neither the measurement nor the result of `find` has to be kept.
    tcb::Measurement dropped = *measured;
    tcb::Options options;
    options.measured = &dropped;
    tcb::Loader<tcb::Table<Item, L>> reusing{file("Item"), arena, options};
    dropped = {};
    const auto items = reusing.finish();
    const auto& sword = *items->find(1001);
    EXPECT(items->size() == 12 && sword.id == 1001);
}

void errors_name_the_field() {
    NoAllocations none;
    alignas(16) std::byte memory[8 << 10];
    tcb::Arena arena{memory};
    auto says = [](const auto& result, std::string_view sentence) {
        if (result.error().message().view() != sentence) std::fprintf(stderr, "%s\n", result.error().message().c_str());
        return !result && result.error().message().view() == sentence;
    };
    EXPECT(says(tcb::load<One<float, 1>>(file("Item"), arena), "One.value (tag 1): the file has i32, the field is f32"));
    EXPECT(says(tcb::load<One<bool, 5>>(file("Item"), arena), "One.value (tag 5): the file lacks this required field"));
    EXPECT(says(tcb::load<One<bool, 9>>(file("Item"), arena), "One.value (tag 9): rows 1 and 2 have the same key 0"));
    EXPECT(says(tcb::load<One<float[2], 4>>(file("Zone"), arena), "One.value (tag 4): row 1 does not have 2 elements"));
    tcb::Options options;
    options.file.row_limit = 5;
    EXPECT(tcb::load<Item>(file("Item"), arena, options).error().status == TCB_ERROR_ROW_LIMIT && arena.used() == 0);

    const auto items = tcb::load<Item>(file("Item"), arena);
    EXPECT(tcb::check_references(*items, *items, tcb::key<0>, &Item::upgrade));
    EXPECT(tcb::check_references(*items, *items, tcb::key<0>, &Item::price).error().status == TCB_ERROR_DANGLING_REFERENCE);
    EXPECT(!tcb::check_references(*items, tcb::Table<Item>{}, tcb::key<0>, &Item::upgrade));
    EXPECT(items->number_of(*items->find(1005)) == 4 && items->number_of(Item{(*items)[4]}) == tcb::no_row);

    tcb::Loader<tcb::Table<Item>> overtaken{file("Item"), arena};
    EXPECT(!overtaken.step(1));
    const auto zones = tcb::load<Zone>(file("Zone"), arena);
    const size_t used = arena.used();
    EXPECT(overtaken.finish().error().status == TCB_ERROR_MISUSE && arena.used() == used && (*zones)[1].entrance[2] == 48);
}

void strings_are_borrowed_only_if_asked() {
    alignas(16) std::byte memory[4 << 10];
    tcb::Arena arena{memory};
    const Bytes& bytes = files.at("Zone");
    tcb::Options options;
    for (bool borrow : {false, true}) {
        options.borrow_strings = borrow;
        const void* text = (*tcb::load<One<tcb::Str, 2>>(bytes, arena, options))[0].value.data();
        EXPECT((std::less<const void*>{}(bytes.data(), text) && std::less<const void*>{}(text, &bytes.back())) == borrow);
    }
}

}  // namespace

int main() {
    for (const char* name : {"Item", "Zone", "Festival"}) files[name] = read_file(std::string("examples/data/tables/") + name + ".tcb");
    std::thread threads[] = {std::thread{a_layout_loads_and_reads<Layout::rows>}, std::thread{a_layout_loads_and_reads<Layout::columns>},
                             std::thread{a_layout_loads_and_reads<Layout::compact>}};
    for (auto& thread : threads) thread.join();
    errors_name_the_field();
    strings_are_borrowed_only_if_asked();
}
