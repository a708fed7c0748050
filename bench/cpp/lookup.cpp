// Times lookups by key in a loaded table and in std::unordered_map. The benchmark's `--mode lookup` runs it:
//
//     lookup integer|string FILE SECONDS
//
// FILE has a unique key at tag 1 and an i32 at tag 2. It prints the nanoseconds of one lookup in the table,
// in the table with a hashed key, and in the map.
#include <random>
#include <unordered_map>

#include "race.hpp"

namespace {

template <class Key, bool Hashed> struct Row {
    Key key;
    int32_t value;
};

template <class Key, bool Hashed> constexpr auto tcb_describe(tcb::Type<Row<Key, Hashed>>) {
    using Described = Row<Key, Hashed>;
    return tcb::describe("Row", {TCB_FIELD(Described, key, 1), TCB_FIELD(Described, value, 2)},
                         {Hashed ? tcb::Key{1}.hashed() : tcb::Key{1}});
}

// `Key` is the row's member, `View` is what is looked up, and `Owned` keeps a copy of that outside the table.
template <class Key, class View, class Owned> void compare(const std::string& file, double seconds) {
    std::vector<std::byte> memory(size_t{64} << 20);
    tcb::Arena arena{memory};
    const auto table = load<Row<Key, false>>(file, arena);
    const auto hashed = load<Row<Key, true>>(file, arena);
    std::unordered_map<View, const Row<Key, false>*> map;
    map.reserve(table.size());
    for (const auto& row : table) map.emplace(View{row.key}, &row);

    std::mt19937 random{1};
    std::vector<Owned> keys;
    int64_t expected = 0;
    while (keys.size() != reads) {
        const auto& row = table[random() % table.size()];
        keys.emplace_back(View{row.key});
        expected += row.value;
    }

    const auto pass = [&](auto find) -> Pass {
        return [&keys, find] {
            int64_t sum = 0;
            for (const Owned& key : keys) {
                if (const auto* row = find(View{key})) sum += row->value;
            }
            return sum;
        };
    };
    const std::vector<Pass> passes = {
        pass([&](View key) { return table.find(key); }),
        pass([&](View key) { return hashed.find(key); }),
        pass([&](View key) {
            const auto found = map.find(key);
            return found == map.end() ? nullptr : found->second;
        }),
    };
    race(passes, expected, seconds);
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 4) fail("usage: lookup integer|string FILE SECONDS");
    const std::string file = read_file(arguments[2]);
    const double seconds = std::atof(arguments[3]);
    if (arguments[1] == std::string_view{"string"}) compare<tcb::Str, std::string_view, std::string>(file, seconds);
    else compare<int32_t, int32_t, int32_t>(file, seconds);
}
