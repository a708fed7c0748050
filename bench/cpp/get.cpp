// Times reads of random rows in the layout of rows and in the compact one. The benchmark's `--mode random-cpp` runs it:
//
//     get integer|optional|float|string FILE SECONDS
//
// FILE has a column of that kind at tag 1, and the rest of its rows at tags 2 and 3.
// It prints the nanoseconds of one read in each layout.
#include <random>

#include "race.hpp"

namespace {

template <class T> struct Row {
    T value;
    int32_t id;
    tcb::Str name;
};

template <class T> constexpr auto tcb_describe(tcb::Type<Row<T>>) {
    return tcb::describe("Row", {TCB_FIELD(Row<T>, value, 1), TCB_FIELD(Row<T>, id, 2), TCB_FIELD(Row<T>, name, 3)});
}

int64_t use(int32_t value) { return value; }
int64_t use(float value) { return static_cast<int64_t>(value); }
int64_t use(tcb::Optional<int32_t> value) { return value.value_or(-1); }
int64_t use(std::string_view text) { return static_cast<int64_t>(text.size()) + *text.data(); }

template <class T> void compare(const std::string& file, double seconds) {
    std::vector<std::byte> memory(size_t{64} << 20);
    tcb::Arena arena{memory};
    const auto rows = load<Row<T>>(file, arena);
    const auto column = load<Row<T>, tcb::Layout::compact>(file, arena).column(&Row<T>::value);

    std::mt19937 random{1};
    std::vector<uint32_t> order(reads);
    for (uint32_t& row : order) row = static_cast<uint32_t>(random() % rows.size());

    const auto pass = [&](auto get) -> Pass {
        return [&order, get](size_t first) {
            int64_t sum = 0;
            for (const uint32_t row : slice_of(order, first)) sum += use(get(row));
            return sum;
        };
    };
    int64_t expected = 0;
    for (const uint32_t row : order) expected += use(rows[row].value);
    race({pass([&](size_t row) { return rows[row].value; }), pass([&](size_t row) { return column[row]; })}, expected, seconds);
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 4) fail("usage: get integer|optional|float|string FILE SECONDS");
    const std::string kind = arguments[1], file = read_file(arguments[2]);
    const double seconds = std::atof(arguments[3]);
    if (kind == "string") compare<tcb::Str>(file, seconds);
    else if (kind == "float") compare<float>(file, seconds);
    else if (kind == "optional") compare<tcb::Optional<int32_t>>(file, seconds);
    else compare<int32_t>(file, seconds);
}
