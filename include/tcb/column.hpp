// Part of tcb.hpp: reads one field of a loaded table, in any layout.

namespace tcb {

// How a table lies in memory.
enum class Layout : tcb_layout {
    // One array of your structs.
    rows = TCB_LAYOUT_ROWS,
    // One array a field.
    columns = TCB_LAYOUT_COLUMNS,
    // Bit-packed, with any value still at hand in constant time.
    compact = TCB_LAYOUT_COMPACT,
};

namespace detail {

// Walks anything that has operator[].
template <class Range> class Iterator {
public:
    using reference = decltype(std::declval<const Range&>()[0]);
    using value_type = std::remove_cv_t<std::remove_reference_t<reference>>;
    using pointer = void;
    using difference_type = ptrdiff_t;
    using iterator_category =
        std::conditional_t<std::is_reference_v<reference>, std::forward_iterator_tag, std::input_iterator_tag>;

    Iterator() = default;
    Iterator(const Range* range, size_t at) : range_(range), at_(at) {}

    reference operator*() const { return (*range_)[at_]; }
    Iterator& operator++() { return ++at_, *this; }
    Iterator operator++(int) { return {range_, at_++}; }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }
    bool operator!=(const Iterator& other) const { return at_ != other.at_; }

private:
    const Range* range_ = nullptr;
    size_t at_ = 0;
};

// Makes a range of anything that has size() and operator[].
template <class Range> class Indexed {
public:
    auto begin() const { return Iterator<Range>{self(), 0}; }
    auto end() const { return Iterator<Range>{self(), self()->size()}; }
    bool empty() const { return self()->size() == 0; }

private:
    const Range* self() const { return static_cast<const Range*>(this); }
};

// A value or an optional one, from a reader.
template <class T> T get(const tcb_reader& reader, size_t row, size_t element) {
    typename Unwrap<T>::Inner value{};
    return tcb_reader_get(&reader, row, element, &value) == TCB_OK ? T{value} : T{};
}

}  // namespace detail

// One row's array in the compact layout. It reads like an Array, but gives its elements by value.
template <class T> class Elements : public detail::Indexed<Elements<T>> {
public:
    Elements() = default;
    Elements(const tcb_reader& reader, size_t row, size_t size) : reader_(reader), row_(row), size_(size) {}

    size_t size() const { return size_; }
    T operator[](size_t index) const { return detail::get<T>(reader_, row_, index); }

private:
    tcb_reader reader_{};
    size_t row_ = 0, size_ = 0;
};

// One field of a table, whose member is a `T`. It points into the arena, and not into the Table.
template <class T, Layout L = Layout::rows> class Column : public detail::Indexed<Column<T, L>> {
    using Member = detail::Member<T>;

public:
    // What the field holds, without its arrays and optionals.
    using Value = typename Member::Value;

    Column() = default;
    // For generated code: `T` must be the member of the field at this place. Use `Table::column`.
    Column(const tcb_table& table, size_t field) {
        if (tcb_table_reader(&table, field, &reader_) == TCB_OK) rows_ = table.row_count;
    }

    size_t size() const { return rows_; }

    // Whether the file had the column. If not, every row is zero, empty or absent.
    bool in_file() const { return reader_.in_file; }

    // A row's member, in constant time: a reference, or in the compact layout a value with Elements for arrays.
    decltype(auto) operator[](size_t row) const {
        if constexpr (L != Layout::compact) {
            return *static_cast<const T*>(static_cast<const void*>(static_cast<const char*>(reader_.cells) + row * reader_.stride));
        } else if constexpr (!Member::array) {
            return detail::get<T>(reader_, row, 0);
        } else {
            using View = Elements<typename Member::Element>;
            using Wrapped = std::conditional_t<Member::optional, Optional<View>, View>;
            size_t length = 0;
            return tcb_reader_length(&reader_, row, &length) == TCB_OK ? Wrapped{View{reader_, row, length}} : Wrapped{};
        }
    }

    // In the layout of columns, the plain array.
    const T* data() const {
        static_assert(L == Layout::columns, "tcb: only the layout of columns has an array for each field");
        return static_cast<const T*>(reader_.cells);
    }

    // Copies up to `capacity` values without their flags, and returns how many: a scalar field's from `row` on,
    // or the elements of that row's array. The compact layout unpacks them on the SIMD kernels.
    size_t unpack(size_t row, Value* out, size_t capacity) const {
        size_t count = 0;
        tcb_reader_unpack(&reader_, row, out, capacity, &count, nullptr);
        return count;
    }

    // For a field of codes, the number of strings that they stand for.
    size_t codes() const { return reader_.codes; }

    // The string that a code stands for; empty for a code that the field does not have.
    template <class Unsigned> Str string(Code<Unsigned> code) const {
        tcb_str text{};
        tcb_reader_string(&reader_, code.value, &text);
        return {text.data, text.size};
    }

private:
    tcb_reader reader_{};
    size_t rows_ = 0;
};

}  // namespace tcb
