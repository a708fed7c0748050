// The header's own lookups find what the library's do, in every layout and by every form of index.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <tcb.hpp>
#include <tuple>

#include "support.hpp"

namespace {

using tcb::Layout;
using tcb::detail::Finder;
using tcb::detail::Tail;

struct Row {
    int32_t id, group, member;
    int64_t large;
    tcb::Str name;
    tcb::Code32 kind;
    tcb::Uuid uuid;
    tcb::Optional<int32_t> slot;
    bool flag;
    tcb::Array<int32_t> tags;
    tcb::Str family;
};

constexpr auto tcb_describe(tcb::Type<Row>) {
    using tcb::Key;
    return tcb::describe("Row",
                         {TCB_FIELD(Row, id, 1), TCB_FIELD(Row, group, 2), TCB_FIELD(Row, member, 3), TCB_FIELD(Row, large, 4),
                          TCB_FIELD(Row, name, 5), TCB_FIELD(Row, kind, 6), TCB_FIELD(Row, uuid, 7), TCB_FIELD(Row, slot, 8),
                          TCB_FIELD(Row, flag, 9), TCB_FIELD(Row, tags, 10), TCB_FIELD(Row, family, 11)},
                         {Key{1}, Key{2}.many(), Key{4}, Key{5}, Key{6}.many(), Key{7}, Key{8}, Key{9}.many(), Key{10}.many(),
                          Key{2, 3}, Key{2, 9, 3}, Key{6, 9}.many(), Key{3}.many().ordered(), Key{11}.many(), Key{11, 3}});
}

// Writes a file whose columns are RAW or a dictionary, with tags from 1.
class Writer {
public:
    enum Wire : char { flag = 1, i32 = 2, i64 = 3, text = 6, uuid = 7, array = 0x10, optional = 0x40 };
    enum Encoding : char { raw = 0, dictionary = 5 };

    explicit Writer(size_t rows) : rows_(rows) {}

    template <class T> static std::string fixed(T value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }
    static std::string counter(size_t value) {
        std::string bytes;
        for (value *= 2; value >= 128; value >>= 7) bytes += static_cast<char>(value | 128);
        return bytes + static_cast<char>(value);
    }
    static std::string counted(const std::string& bytes) { return counter(bytes.size()) + bytes; }

    template <class Cell> void add(int wire, Cell cell, std::string block = {}, Encoding encoding = raw) {
        for (size_t row = 0; row != rows_; ++row) block += cell(row);
        descriptors_ += counter(++columns_) + static_cast<char>(wire) + static_cast<char>(encoding) + fixed(static_cast<uint32_t>(block.size()));
        blocks_ += block;
    }

    std::string file() const {
        const std::string signature{"TCB", 4};
        return signature + fixed(107) + std::string(30, '\0') + signature + counter(rows_) + counter(columns_) + descriptors_ + blocks_;
    }

private:
    size_t rows_, columns_ = 0;
    std::string descriptors_, blocks_;
};

// Ids and groups lie `step` apart, and a group has `run` rows.
struct Shape {
    size_t rows, step, run;
    bool is_shuffled, collides;
    // Each hundred of them starts this much later.
    size_t leap = 0;
};

std::string file_of(const Shape& shape) {
    std::vector<size_t> order(shape.rows);
    std::iota(order.begin(), order.end(), size_t{0});
    if (shape.is_shuffled) std::shuffle(order.begin(), order.end(), std::mt19937{1});
    const auto spaced = [&](size_t number) { return Writer::fixed(static_cast<int32_t>(number * shape.step + number / 100 * shape.leap) - 70); };
    // The inverse of the hash's multiplier gives numbers whose hashes differ only in their low bits.
    const uint64_t multiplier = shape.collides ? 0xF1DE83E19937733Du : 0x1234567890ABCDEFu;

    Writer out{shape.rows};
    out.add(Writer::i32, [&](size_t row) { return spaced(order[row]); });
    out.add(Writer::i32, [&](size_t row) { return spaced(order[row] / shape.run); });
    out.add(Writer::i32, [&](size_t row) { return Writer::fixed(static_cast<int32_t>(order[row] % shape.run) * 2 - 4); });
    out.add(Writer::i64, [&](size_t row) { return Writer::fixed(order[row] * multiplier); });
    out.add(Writer::text, [&](size_t row) {
        return Writer::counted(row == 0 ? "" : std::string(row == 9 ? 1500 : row % 23, '\x7F') + std::to_string(row));
    });
    out.add(Writer::text, [&](size_t row) { return Writer::counted("kind " + std::to_string(order[row] / shape.run)); });
    out.add(Writer::uuid, [&](size_t row) { return Writer::fixed(row * multiplier) + Writer::fixed(~uint64_t{row}); });
    out.add(Writer::i32 | Writer::optional, [&](size_t row) { return spaced(order[row]); }, '\0' + std::string((shape.rows + 7) / 8, '\x5B'));
    out.add(Writer::flag, [&](size_t row) { return Writer::fixed(order[row] % shape.run > 1); });
    out.add(Writer::i32 | Writer::array, [&](size_t row) { return Writer::counter(2) + spaced(row / 2) + spaced(order[row]); });
    const size_t family_count = (shape.rows + shape.run - 1) / shape.run;
    std::string families = Writer::counter(family_count);
    for (size_t number = 0; number != family_count; ++number) families += Writer::counted("family " + std::to_string(number));
    out.add(Writer::text, [&](size_t row) { return Writer::counter(order[row] / shape.run); }, families, Writer::dictionary);
    return out.file();
}

// The finder, whether there are starts, whether there are rows, and the tail.
using Form = std::tuple<Finder, bool, bool, Tail>;
std::set<Form> forms;
std::set<int> witness_widths;
size_t shared_by_strings = 0, hits = 0, misses = 0;

template <size_t K, class Table, class... Values> void agree(const Table& table, const Values&... values) {
    const tcb_key_part parts[] = {tcb::detail::raw_part(tcb::detail::key_part(values))...};
    tcb_index index;
    tcb_matches expected;
    EXPECT(tcb_table_index(&table.raw(), K, &index) == TCB_OK && tcb_find_all(&index, parts, sizeof...(Values), &expected) == TCB_OK);
    const tcb::RowNumbers wanted{expected}, found = table.template find_rows<K>(values...);
    EXPECT(table.template find_row<K>(values...) == expected.first && found.size() == wanted.size());
    EXPECT(found.empty() || (found[0] == wanted[0] && found.end()[-1] == wanted.end()[-1]));
    ++(found.empty() ? misses : hits);
}

template <Layout L> void lookups_agree(const std::string& file) {
    static std::vector<std::byte> memory(32 << 20);
    tcb::Arena arena{memory};
    tcb::Options options;
    options.file.key_limit = 2000;
    options.borrow_strings = L == Layout::columns;
    const auto loaded = tcb::load<Row, L>(file, arena, options);
    context += loaded.error().message().view();
    EXPECT(loaded);
    const auto& table = *loaded;
    for (size_t number = 0; number != tcb::schema<Row>.key_count; ++number) {
        const auto& key = tcb::detail::image_of(table.raw()).key(number);
        forms.emplace(key.finder, key.starts != 0, key.rows != 0, key.tail);
        if (key.finder == Finder::hashed) witness_widths.insert(key.witness_width);
    }

    // A key that starts with a string of a dictionary shares that string's index.
    const auto& shared = tcb::detail::image_of(table.raw()).key(14);
    shared_by_strings += shared.tail != Tail::none && shared.starts != 0;

    const auto ids = table.column(&Row::id), groups = table.column(&Row::group), members = table.column(&Row::member);
    const auto kinds = table.column(&Row::kind);
    for (size_t row = 0; row < table.size(); row += 1 + table.size() / 1000) {
        const bool flag = table.column(&Row::flag)[row];
        EXPECT(table.template find_row<14>(table.column(&Row::family)[row], members[row]) == row);
        EXPECT(table.find_row(ids[row]) == row && table.template find_row<9>(groups[row], members[row]) == row);
        for (const int64_t off : {int64_t{0}, int64_t{1}, int64_t{-1}, int64_t{1} << 32}) {
            std::string name{table.column(&Row::name)[row]}, kind{kinds.string(kinds[row])};
            tcb::Uuid uuid = table.column(&Row::uuid)[row];
            if (off != 0) name += '1', kind += '1', ++uuid.bytes[15];
            agree<0>(table, ids[row] + off);
            agree<1>(table, groups[row] + off);
            agree<2>(table, table.column(&Row::large)[row] ^ off);
            agree<3>(table, name);
            agree<4>(table, kind);
            agree<5>(table, uuid);
            agree<6>(table, ids[row] + off);
            agree<7>(table, flag + off);
            agree<8>(table, ids[row] + off);
            agree<9>(table, groups[row], members[row] + off);
            agree<9>(table, groups[row] + off, members[row]);
            agree<10>(table, groups[row], flag, members[row] + off);
            agree<11>(table, kind, flag);
            agree<12>(table, members[row] + off);
            agree<14>(table, table.column(&Row::family)[row].view(), members[row] + off);
            agree<14>(table, kind, members[row]);
        }
    }
    for (const int64_t far_off : {INT64_MIN, int64_t{0}, INT64_MAX}) agree<0>(table, far_off), agree<9>(table, far_off, 0);
    agree<3>(table, std::string_view{});
}

}  // namespace

int main() {
    std::vector<Shape> shapes = {{0, 1, 1, false, false}, {1, 1, 1, false, false}, {200, 9000, 100, true, true}, {70000, 9000, 70, true, false}};
    for (const bool is_shuffled : {false, true}) shapes.push_back({1500, 2, 5, is_shuffled, false, 100000});
    for (const size_t step : {1u, 3u, 9000u}) {
        for (const size_t run : {1u, 5u}) shapes.insert(shapes.end(), {{300, step, run, false, false}, {300, step, run, true, false}});
    }
    for (const Shape& shape : shapes) {
        context = "shape " + std::to_string(&shape - shapes.data()) + ": ";
        const std::string file = file_of(shape);
        lookups_agree<Layout::rows>(file), lookups_agree<Layout::columns>(file), lookups_agree<Layout::compact>(file);
    }

    const Form wanted[] = {
        {Finder::counting, false, false, Tail::none},    {Finder::counting, true, false, Tail::none},
        {Finder::counting, true, true, Tail::none},      {Finder::counting, true, false, Tail::ascending},
        {Finder::counting, true, true, Tail::scanned},   {Finder::bitmap, false, false, Tail::none},
        {Finder::bitmap, false, true, Tail::none},       {Finder::bitmap, true, false, Tail::none},
        {Finder::bitmap, true, true, Tail::none},        {Finder::hashed, false, false, Tail::none},
        {Finder::paged, false, true, Tail::none},        {Finder::paged, true, false, Tail::ascending},
        {Finder::hashed, true, true, Tail::none},        {Finder::sorted, false, true, Tail::none},
    };
    for (const Form& form : wanted) {
        context = "form " + std::to_string(&form - wanted);
        EXPECT(forms.count(form) == 1);
    }
    EXPECT(witness_widths == std::set<int>{1, 2, 3} && shared_by_strings > 0 && hits > 10000 && misses > 10000);

    const tcb::Table<Row, Layout::compact> empty;
    EXPECT(empty.find_row(0) == tcb::no_row && empty.find_rows<3>("").empty() && empty.find_row<9>(0, 0) == tcb::no_row);
    EXPECT(empty.find_rows<12>(0).empty() && empty.row_at_most<12>(0) == tcb::no_row && empty.rows_between<12>(0, 1).empty());
}
