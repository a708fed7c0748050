// Times lookups by key in a loaded table and in two hash maps. The benchmark's `--mode lookup` runs it:
//
//     lookup integer|string|pair|grouped FILE SECONDS
//
// FILE has a key at tag 1 and an i32 at tag 2. A pair's second field is at tag 3, and `grouped` is a pair whose first
// field is also a key of its own. For the table, std::unordered_map and absl::flat_hash_map it prints the nanoseconds
// of one lookup, and then the bytes that the key takes.
#include <absl/container/flat_hash_map.h>

#include <random>
#include <unordered_map>

#include "race.hpp"

namespace {

enum class Keys { none, one, pair, group, group_and_pair };

template <class Lead, Keys K> struct Row {
    Lead lead;
    int32_t value, second;
};

template <class Lead, Keys K> constexpr auto tcb_describe(tcb::Type<Row<Lead, K>>) {
    using Described = Row<Lead, K>;
    constexpr tcb::Field<Described> fields[] = {TCB_FIELD(Described, lead, 1), TCB_FIELD(Described, value, 2),
                                                TCB_FIELD(Described, second, 3)};
    if constexpr (K == Keys::none) return tcb::describe("Row", fields);
    else if constexpr (K == Keys::one) return tcb::describe("Row", fields, {tcb::Key{1}});
    else if constexpr (K == Keys::pair) return tcb::describe("Row", fields, {tcb::Key{1, 3}});
    else if constexpr (K == Keys::group) return tcb::describe("Row", fields, {tcb::Key{1}.many()});
    else return tcb::describe("Row", fields, {tcb::Key{1}.many(), tcb::Key{1, 3}});
}

// What the maps have asked for and not given back, without the heap's own overhead.
size_t allocated = 0;

template <class T> struct Counting {
    using value_type = T;

    Counting() = default;
    template <class Other> Counting(Counting<Other>) {}

    T* allocate(size_t count) { return allocated += count * sizeof(T), std::allocator<T>{}.allocate(count); }
    void deallocate(T* memory, size_t count) { allocated -= count * sizeof(T), std::allocator<T>{}.deallocate(memory, count); }
    bool operator==(Counting) const { return true; }
    bool operator!=(Counting) const { return false; }
};

// `View` is what is looked up, and `Owned` keeps a copy of that outside the table. A pair is one 64-bit number.
template <class Lead, class View, class Owned, Keys With, Keys Without = Keys::none> void compare(const std::string& file, double seconds) {
    std::vector<std::byte> memory(size_t{64} << 20);
    tcb::Arena arena{memory};
    load<Row<Lead, Without>>(file, arena);
    const size_t without_key = arena.used();
    arena.rewind();
    const auto table = load<Row<Lead, With>>(file, arena);
    const auto key_of = [](const Row<Lead, With>& row) -> View {
        if constexpr (With == Keys::one) return row.lead;
        else return uint64_t{static_cast<uint32_t>(row.lead)} << 32 | static_cast<uint32_t>(row.second);
    };

    using Allocator = Counting<std::pair<const View, uint32_t>>;
    std::unordered_map<View, uint32_t, std::hash<View>, std::equal_to<View>, Allocator> standard;
    absl::flat_hash_map<View, uint32_t, absl::Hash<View>, std::equal_to<View>, Allocator> abseil;
    const auto fill = [&](auto& map) {
        const size_t before = allocated;
        map.reserve(table.size());
        for (uint32_t row = 0; row != table.size(); ++row) map.emplace(key_of(table[row]), row);
        return allocated - before;
    };
    const size_t bytes[] = {arena.used() - without_key, fill(standard), fill(abseil)};

    std::mt19937 random{1};
    std::vector<Owned> keys;
    int64_t expected = 0;
    while (keys.size() != reads) {
        const auto& row = table[random() % table.size()];
        keys.emplace_back(key_of(row));
        expected += row.value;
    }

    const Pass in_table = [&](size_t first) {
        int64_t sum = 0;
        for (const View key : slice_of(keys, first)) {
            const Row<Lead, With>* row;
            if constexpr (With == Keys::one) row = table.find(key);
            else row = table.template find<With == Keys::pair ? 0 : 1>(static_cast<int32_t>(key >> 32), static_cast<int32_t>(key));
            if (row) sum += row->value;
        }
        return sum;
    };
    const auto in_map = [&](const auto& map) -> Pass {
        return [&](size_t first) {
            int64_t sum = 0;
            for (const View key : slice_of(keys, first)) {
                if (const auto found = map.find(key); found != map.end()) sum += table[found->second].value;
            }
            return sum;
        };
    };
    race({in_table, in_map(standard), in_map(abseil)}, expected, seconds);
    for (const size_t size : bytes) std::printf("%zu\n", size);
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 4) fail("usage: lookup integer|string|pair|grouped FILE SECONDS");
    const std::string kind = arguments[1], file = read_file(arguments[2]);
    const double seconds = std::atof(arguments[3]);
    if (kind == "string") compare<tcb::Str, std::string_view, std::string, Keys::one>(file, seconds);
    else if (kind == "pair") compare<int32_t, uint64_t, uint64_t, Keys::pair>(file, seconds);
    else if (kind == "grouped") compare<int32_t, uint64_t, uint64_t, Keys::group_and_pair, Keys::group>(file, seconds);
    else compare<int32_t, int32_t, int32_t, Keys::one>(file, seconds);
}
