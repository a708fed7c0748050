// Part of tcb.hpp: a loaded table, its lookups, and its links to other tables.

namespace tcb {

// Stands where a row's number would, if there is no such row.
inline constexpr size_t no_row = TCB_NO_ROW;

// The numbers of the rows that share a key, in ascending order.
class RowNumbers : public detail::Indexed<RowNumbers> {
public:
    explicit RowNumbers(const tcb_matches& matches) : raw_(matches) {}

    size_t size() const { return raw_.count; }
    size_t operator[](size_t index) const { return raw_.rows ? raw_.rows[index] : raw_.first + index; }

private:
    tcb_matches raw_;
};

// The rows that share a key. It points at its Table.
template <class Table> class Matches : public detail::Indexed<Matches<Table>> {
public:
    Matches(const Table& table, RowNumbers numbers) : table_(&table), numbers_(numbers) {}

    size_t size() const { return numbers_.size(); }
    decltype(auto) operator[](size_t index) const { return (*table_)[numbers_[index]]; }

private:
    const Table* table_;
    RowNumbers numbers_;
};

namespace detail {

struct Access;

template <class T> inline constexpr bool is_bytes = std::is_convertible_v<T, std::string_view> || std::is_same_v<T, Uuid>;

template <class T> tcb_key_part key_part(const T& value) {
    if constexpr (std::is_same_v<T, Uuid>) {
        return {0, value.bytes, sizeof value.bytes};
    } else if constexpr (is_bytes<T>) {
        const std::string_view text = value;
        return {0, text.data() ? text.data() : "", text.size()};
    } else if constexpr (std::is_same_v<T, Date> || std::is_same_v<T, Duration>) {
        return {value.ticks, nullptr, 0};
    } else {
        static_assert(std::is_integral_v<T> || std::is_enum_v<T>, "tcb: no key has a field of this type");
        return {static_cast<int64_t>(value), nullptr, 0};
    }
}

// Whether there is one part for each of the key's fields, and text or a uuid exactly where the field has that.
template <class Row, class... Parts> constexpr bool fits_key(size_t number) {
    const bool bytes[] = {is_bytes<Parts>..., false};
    const tcb_key& key = description<Row>.keys[number];
    size_t count = 0;
    for (; count != TCB_KEY_FIELDS && key.tags[count] != 0; ++count) {
        for (const tcb_field& field : description<Row>.fields) {
            const bool wanted = field.value_type >= TCB_TYPE_STR && field.value_type != TCB_TYPE_TICKS;
            if (field.tag == key.tags[count] && count < sizeof...(Parts) && bytes[count] != wanted) return false;
        }
    }
    return count == sizeof...(Parts);
}

template <class Row> constexpr bool has_outside_arrays() {
    for (const tcb_field& field : description<Row>.fields) {
        if ((field.shape & TCB_ARRAY) != 0 && field.length == 0) return true;
    }
    return false;
}

// A compact table gives its rows as `tcb_view(Type<Row>, table, row)` does, where the row's namespace has that
// function. `tcb gen` writes one for each row with an Array.
template <class Row, class = void> struct ViewOf {
    using View = Row;
};
template <class Row> struct ViewOf<Row, std::void_t<decltype(tcb_view(Type<Row>{}, tcb_table{}, size_t{}))>> {
    using View = decltype(tcb_view(Type<Row>{}, tcb_table{}, size_t{}));
};

// Copies one row's member from a reader to `out`, which is zeroed.
inline void copy_member(const tcb_reader& reader, size_t row, uint8_t shape, const Sizes& sizes, char* out) {
    size_t length = 1;
    if (reader.cells) {
        std::memcpy(out, static_cast<const char*>(reader.cells) + row * reader.stride, reader.stride);
    } else if (shape == 0 || tcb_reader_length(&reader, row, &length) == TCB_OK) {
        if (shape & TCB_OPTIONAL) out[sizes.inner] = 1;
        for (size_t at = 0; at != length; ++at, out += sizes.element) {
            if (tcb_reader_get(&reader, row, at, out) == TCB_OK && (shape & TCB_HOLES)) out[sizes.value] = 1;
        }
    }
}

}  // namespace detail

// A loaded table: a range of rows that points into its arena. It can be copied, and read from any thread.
// The default is empty.
template <class Row, Layout L = Layout::rows> class Table : public detail::Indexed<Table<Row, L>> {
    using Copy = std::conditional_t<L == Layout::compact, typename detail::ViewOf<Row>::View, Row>;

public:
    // A row that may be missing: a pointer in the layout of rows, and otherwise a copy that reads like one.
    using Found = std::conditional_t<L == Layout::rows, const Row*, Optional<Copy>>;

    size_t size() const { return raw_.row_count; }

    // A reference to the row, or in the other layouts a copy that is put together field by field.
    decltype(auto) operator[](size_t row) const {
        if constexpr (L == Layout::rows) return data()[row];
        else if constexpr (std::is_same_v<Copy, Row>) return copy_row(row);
        else return tcb_view(Type<Row>{}, raw_, row);
    }

    // The row with this number, if there is one. There is none for `no_row`.
    Found at(size_t row) const {
        if (row >= size()) return Found{};
        if constexpr (L == Layout::rows) return data() + row;
        else return (*this)[row];
    }

    // In the layout of rows: the plain array, pointers as iterators, and the number of a row in it.
    const Row* data() const {
        static_assert(L == Layout::rows, "tcb: only the layout of rows has an array of rows");
        return static_cast<const Row*>(raw_.rows);
    }
    auto begin() const {
        if constexpr (L == Layout::rows) return data();
        else return detail::Indexed<Table>::begin();
    }
    auto end() const {
        if constexpr (L == Layout::rows) return data() + size();
        else return detail::Indexed<Table>::end();
    }
    size_t number_of(const Row& row) const { return static_cast<size_t>(&row - data()); }

    // One field, as `column(&Item::price)` or `column(&Monster::stats, &Stats::health)`. It is empty if the
    // member is not described. Keep it rather than asking for each row.
    template <class... Path> Column<detail::MemberAt<Row, Path...>, L> column(Path... path) const {
        return {raw_, detail::field_number<Row>(path...)};
    }

    // The number of the first row with these values in the schema's key number K, or `no_row`.
    template <size_t K = 0, class... Parts> size_t find_row(const Parts&... parts) const {
        if constexpr (sizeof...(Parts) == 1) {
            const tcb_key_part part = detail::key_part(parts...);
            const tcb_index* key = index<K, Parts...>();
            if constexpr (detail::is_bytes<Parts...>) return tcb_find_bytes(key, part.bytes, part.size);
            // Keys that count up are found without a call.
            const uint64_t row = static_cast<uint64_t>(part.integer) - static_cast<uint64_t>(key->first_key);
            return row < key->counted_rows ? static_cast<size_t>(row) : tcb_find_integer(key, part.integer);
        } else {
            return matches<K>(parts...).first;
        }
    }

    // That row itself.
    template <size_t K = 0, class... Parts> Found find(const Parts&... parts) const { return at(find_row<K>(parts...)); }

    // The numbers of all rows with these values.
    template <size_t K = 0, class... Parts> RowNumbers find_rows(const Parts&... parts) const {
        return RowNumbers{matches<K>(parts...)};
    }

    // Those rows themselves.
    template <size_t K = 0, class... Parts> Matches<Table> find_all(const Parts&... parts) const {
        return {*this, find_rows<K>(parts...)};
    }

    // The same table for the functions of tcb.h.
    const tcb_table& raw() const { return raw_; }

    // A table is also a set of one; see Loader.
    template <class Stages> void list(Stages& stages) { stages.table(*this); }

private:
    friend struct detail::Access;

    static constexpr size_t key_count = schema<Row>.key_count;

    template <size_t K, class... Parts> const tcb_index* index() const {
        static_assert(K < key_count, "tcb: the schema has no key with this number");
        static_assert(K >= key_count || detail::fits_key<Row, Parts...>(K), "tcb: the values do not fit the key's fields");
        return &indexes_[K];
    }

    template <size_t K, class... Parts> tcb_matches matches(const Parts&... parts) const {
        const tcb_key_part key[] = {detail::key_part(parts)...};
        tcb_matches found{nullptr, TCB_NO_ROW, 0};
        tcb_find_all(index<K, Parts...>(), key, sizeof...(Parts), &found);
        return found;
    }

    Row copy_row(size_t row) const {
        static_assert(L != Layout::compact || !detail::has_outside_arrays<Row>(),
                      "tcb: a compact row with a tcb::Array cannot be copied; use find_row() and column()");
        Row copy{};
        std::memset(static_cast<void*>(&copy), 0, sizeof copy);
        for (size_t number = 0; number != schema<Row>.field_count; ++number) {
            const tcb_field& field = schema<Row>.fields[number];
            tcb_reader reader;
            if (tcb_table_reader(&raw_, number, &reader) != TCB_OK) break;
            char* const member = reinterpret_cast<char*>(&copy) + field.offset;
            detail::copy_member(reader, row, field.shape, detail::description<Row>.sizes[number], member);
        }
        return copy;
    }

    tcb_table raw_{};
    std::array<tcb_index, key_count> indexes_{};
};

// For each value of a field, the number of the row in another table that it refers to.
class Links {
public:
    // What a scalar, or one element of an array, refers to; `no_row` if it is absent.
    size_t get(size_t row, size_t element = 0) const {
        const Array<uint32_t> targets = all(row);
        return element < targets.size() ? targets[element] : no_row;
    }

    // The same for all of a row's values.
    Array<uint32_t> all(size_t row) const {
        tcb_targets targets{};
        tcb_links_get(&raw_, row, &targets);
        return {targets.rows, targets.count};
    }

private:
    friend struct detail::Access;

    tcb_links raw_{};
};

namespace detail {

// What loading needs of tables, links and results, and nobody else.
struct Access {
    template <class T> static auto& raw(T& owner) { return owner.raw_; }
    template <class Result> static auto& value(Result& result) { return result.value_; }
    template <class Result> static auto& error(Result& result) { return result.error_; }

    template <size_t K, class Row, Layout L> static const tcb_index& index(const Table<Row, L>& table) {
        return std::get<K>(table.indexes_);
    }

    template <class Row, Layout L> static void open_indexes(Table<Row, L>& table) {
        size_t key = 0;
        for (tcb_index& index : table.indexes_) tcb_table_index(&table.raw_, key++, &index);
    }
};

}  // namespace detail
}  // namespace tcb
