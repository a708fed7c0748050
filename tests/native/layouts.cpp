// Every layout gives the known digests through the C ABI, read in shuffled order, from an arena of exactly the
// measured size, loaded at once or in steps. The header's own reads give the same.
#include <algorithm>
#include <numeric>
#include <random>
#include <tcb.hpp>

#include "digests.hpp"

namespace {

size_t round_up(size_t size, size_t align) { return (size + align - 1) / align * align; }

// A field for each column, placed as in a C struct. Sets the size of that struct.
std::vector<tcb_field> fields_of(const tcb_file& file, size_t count, size_t& row_size) {
    std::vector<tcb_field> fields;
    for (uint32_t index = 0; index < count; ++index) {
        tcb_column_info info;
        EXPECT(tcb_file_describe_column(&file, index, &info, nullptr) == TCB_OK);
        auto [size, align] = with_type(info.value_type, [](auto zero) { return std::pair{sizeof zero, alignof(decltype(zero))}; });
        if (info.shape & TCB_ARRAY) size = sizeof(tcb_str), align = alignof(tcb_str);
        fields.push_back({info.tag, nullptr, round_up(row_size, align), info.value_type, info.shape, TCB_FIELD_REQUIRED, 0});
        row_size = fields.back().offset + size + (info.shape & TCB_OPTIONAL ? align : 0);
    }
    row_size = round_up(row_size, 8);
    return fields;
}

template <class T> uint64_t digest(const tcb_reader& reader, uint8_t shape, const std::vector<size_t>& order) {
    struct Slot {
        T value;
        bool present;
    };
    std::vector<size_t> starts(order.size() + 1);
    for (size_t row : order) tcb_reader_length(&reader, row, &starts[row + 1]);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Slot> slots(starts.back());

    NoAllocations none;
    for (size_t row : order) {
        for (size_t at = starts[row]; at < starts[row + 1]; ++at) {
            slots[at].present = tcb_reader_get(&reader, row, at - starts[row], &slots[at].value) == TCB_OK;
        }
    }
    Digest sum;
    for (size_t row = 0, length; row < order.size(); ++row) {
        if (shape & TCB_OPTIONAL && !sum.flag(tcb_reader_length(&reader, row, &length) == TCB_OK)) continue;
        if (shape & TCB_ARRAY) sum.length(starts[row + 1] - starts[row]);
        for (size_t at = starts[row]; at < starts[row + 1]; ++at) {
            if (!(shape & TCB_HOLES) || sum.flag(slots[at].present)) sum.value(slots[at].value);
        }
    }
    return sum.state;
}

void add(Digest& sum, tcb::Str text) { sum.value(tcb_str{text.data(), text.size()}); }

template <class Cell> void add(Digest& sum, const Cell& cell) {
    if constexpr (tcb::detail::Unwrap<Cell>::optional) {
        if (sum.flag(cell.has_value())) add(sum, *cell);
    } else if constexpr (std::is_arithmetic_v<Cell> || std::is_same_v<Cell, tcb::Uuid>) {
        sum.value(cell);
    } else {
        sum.length(cell.size());
        for (const auto& element : cell) add(sum, element);
    }
}

// A Column is prepared for many reads and a row's cell is not, so the compact layout is read both ways.
template <class T> uint64_t header_digest(const tcb_table& table, size_t field, tcb_layout layout) {
    Digest sum, unprepared;
    if (layout == TCB_LAYOUT_ROWS) {
        for (const T& cell : tcb::Column<T>{table, field}) add(sum, cell);
    } else if (layout == TCB_LAYOUT_COLUMNS) {
        for (const T& cell : tcb::Column<T, tcb::Layout::columns>{table, field}) add(sum, cell);
    } else {
        for (const auto& cell : tcb::Column<T, tcb::Layout::compact>{table, field}) add(sum, cell);
        for (size_t row = 0; row != table.row_count; ++row) add(unprepared, tcb::detail::unpack<T>(tcb::detail::image_of(table), field, row));
        EXPECT(unprepared.state == sum.state);
    }
    return sum.state;
}

template <class Raw> auto header_digest_for(uint8_t shape) {
    using tcb::Array, tcb::Optional;
    using T = std::conditional_t<std::is_same_v<Raw, tcb_str>, tcb::Str, std::conditional_t<std::is_same_v<Raw, tcb_uuid>, tcb::Uuid, Raw>>;
    switch (shape) {
        case 0: return header_digest<T>;
        case TCB_OPTIONAL: return header_digest<Optional<T>>;
        case TCB_ARRAY: return header_digest<Array<T>>;
        case TCB_ARRAY | TCB_OPTIONAL: return header_digest<Optional<Array<T>>>;
        case TCB_ARRAY | TCB_HOLES: return header_digest<Array<Optional<T>>>;
        default: return header_digest<Optional<Array<Optional<T>>>>;
    }
}

// Returns the table, in `memory`.
tcb_table load(const Bytes& bytes, const tcb_schema& schema, tcb_layout layout, bool in_steps, Bytes& memory) {
    static Bytes scratch_memory(64 << 20);
    const bool compact = layout == TCB_LAYOUT_COMPACT;
    const tcb_file file = open_file(bytes);
    tcb_load_options options{sizeof options, layout, TCB_STRINGS_COPIED, nullptr};
    tcb_arena scratch{scratch_memory.data(), scratch_memory.size(), 0, 0};
    tcb_measurement measured;
    {
        NoAllocations none;
        EXPECT((compact ? tcb_measure_compact : tcb_measure)(&file, &schema, &options, &scratch, &measured, nullptr) == TCB_OK);
    }
    memory = Bytes(measured.peak);

    NoAllocations none;
    const auto at_once = compact ? tcb_load_compact : tcb_load;
    tcb_arena arena{memory.data(), memory.size() - 1, 0, 0};
    tcb_table table;
    EXPECT(at_once(&file, &schema, &options, &arena, &table, nullptr) == TCB_ERROR_ARENA_TOO_SMALL && arena.used == 0);
    ++arena.size;
    tcb_status status = TCB_PENDING;
    if (in_steps) {
        tcb_loader loader;
        options.measured = &measured;
        EXPECT(tcb_load_begin(&file, &schema, &options, &arena, &loader, nullptr) == TCB_OK);
        while (status == TCB_PENDING) status = (compact ? tcb_load_step_compact : tcb_load_step)(&loader, &arena, 100, &table, nullptr);
    } else {
        status = at_once(&file, &schema, &options, &arena, &table, nullptr);
    }
    EXPECT(status == TCB_OK && arena.used == measured.resident);
    return table;
}

void digests_hold(const Sample& sample) {
    static std::mt19937 random;
    static bool in_steps = false;
    size_t row_size = 0;
    const auto fields = fields_of(open_file(sample.bytes), sample.digests.size(), row_size);
    const tcb_schema schema = TCB_SCHEMA(nullptr, row_size, fields.data(), fields.size(), nullptr, 0);
    for (int layout : {TCB_LAYOUT_ROWS, TCB_LAYOUT_COLUMNS, TCB_LAYOUT_COMPACT}) {
        // The copy of the file is gone before the table is read.
        Bytes memory;
        const tcb_table table = load(Bytes(sample.bytes), schema, static_cast<tcb_layout>(layout), in_steps ^= true, memory);
        std::vector<size_t> order(table.row_count);
        std::iota(order.begin(), order.end(), size_t{0});
        std::shuffle(order.begin(), order.end(), random);
        for (size_t index = 0; index < fields.size(); ++index) {
            const tcb_field& field = fields[index];
            tcb_reader reader;
            EXPECT(tcb_table_reader(&table, index, &reader) == TCB_OK && reader.in_file);
            const auto found = with_type(field.value_type, [&](auto zero) { return digest<decltype(zero)>(reader, field.shape, order); });
            EXPECT(found == sample.digests.at(field.tag));
            const auto inline_digest = with_type(field.value_type, [&](auto zero) { return header_digest_for<decltype(zero)>(field.shape); });
            EXPECT(inline_digest(table, index, static_cast<tcb_layout>(layout)) == found);
        }
    }
}

}  // namespace

int main(int count, char** folders) { for_each_sample(count, folders, digests_hold); }
