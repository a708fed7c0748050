// Part of tcb.hpp: reads one field of a loaded table, in any layout.

namespace tcb {

namespace detail {

// The cells of a field in the layouts that have them.
template <class T> class Cells {
public:
    Cells() = default;
    Cells(const char* first, size_t stride) : first_(first), stride_(stride) {}

    const T* data() const { return static_cast<const T*>(static_cast<const void*>(first_)); }
    const T& operator[](size_t row) const { return object_at<T>(first_ + row * stride_); }

private:
    const char* first_ = nullptr;
    size_t stride_ = 0;
};

// The same for a compact field. A row that does not exist is zero, empty or absent.
template <class T> class PackedCells {
public:
    PackedCells() = default;
    PackedCells(Image image, const FieldRecord& field) : packed_(image, field), rows_(image.table().rows) {
        if (rows_ != 0) packed_.prepare();
    }

    TCB_INLINE auto operator[](size_t row) const {
        return row < rows_ ? packed_[static_cast<uint32_t>(row)] : decltype(packed_[0]){};
    }

private:
    Packed<T> packed_;
    size_t rows_ = 0;
};

// Which of them a member `T` has.
template <class T, Layout L> struct CellsOf {
    using Plain = std::conditional_t<L == Layout::compact, PackedCells<T>, Cells<T>>;
    using Type = std::conditional_t<is_list<T> && L != Layout::rows, ListCells<T, L>, Plain>;
};
template <class T> struct CellsOf<InList<T>, Layout::rows> {
    using Type = MemberCells<T>;
};
template <class T> struct CellsOf<InList<T>, Layout::columns> {
    using Type = Cells<Array<T>>;
};

template <class T> inline constexpr bool is_in_list = false;
template <class T> inline constexpr bool is_in_list<InList<T>> = true;

// The string that a code stands for; empty for a code that the field does not have.
template <Layout L> Str string_of(Image image, const FieldRecord& field, uint32_t code) {
    if (code >= field.entries) return {};
    if constexpr (L == Layout::compact) return PackedText{image, field}[code];
    struct Span {
        uint32_t start, length;
    };
    const auto span = read_at<Span>(image.bytes + field.entries_at + size_t{code} * sizeof(Span));
    return {image.text_of(field) + span.start, span.length};
}

template <class T> inline constexpr bool is_code = false;
template <class Unsigned> inline constexpr bool is_code<Code<Unsigned>> = true;

}  // namespace detail

// One field of a table, whose member is a `T`. It points into the arena, and not into the Table.
template <class T, Layout L = Layout::rows> class Column {
    using Cells = typename detail::CellsOf<T, L>::Type;

public:
    // What the field holds, without its arrays and optionals.
    using Value = typename detail::Member<T>::Value;

    Column() = default;
    // `T` must be the member of the field at this place. Use `Table::column`. Only lists need to know their `Row`.
    template <class Row = void> Column(const tcb_table& table, size_t field, Type<Row> = {}) {
        const detail::Image image = detail::image_of(table);
        if (!image.bytes || field >= image.table().fields) return;
        table_ = table, field_ = field;
        if constexpr (detail::is_list<T> && L != Layout::rows) {
            cells_ = {image, field, detail::find_reader<Row, L>(field, std::make_index_sequence<schema<Row>.list_count>{})};
        } else if constexpr (L == Layout::compact) {
            cells_ = {image, record()};
        } else if constexpr (detail::is_in_list<T> && L == Layout::rows) {
            cells_ = {image.bytes + record().cells, sizeof(Row), schema<Row>.fields[field].offset, detail::list_with<Row>(field).record_size};
        } else {
            cells_ = {image.bytes + record().cells, L == Layout::rows ? image.table().row_size : sizeof(cells_[0])};
        }
    }

    size_t size() const { return table_.row_count; }
    bool empty() const { return size() == 0; }
    auto begin() const { return detail::Iterator<Cells>{cells_, 0}; }
    auto end() const { return detail::Iterator<Cells>{cells_, size()}; }

    // Whether the file had the column. If not, every row is the default, or else zero, empty or absent.
    bool in_file() const { return table_.image && record().in_file; }

    // A row's member, in constant time: a reference where it lies in memory, and otherwise a value, Elements or Records.
    TCB_INLINE decltype(auto) operator[](size_t row) const { return cells_[row]; }

    // In the layout of columns, the plain array.
    auto data() const {
        static_assert(L == Layout::columns, "tcb: only the layout of columns has an array for each field");
        return cells_.data();
    }

    // Copies up to `capacity` values without their flags, and returns how many: a scalar field's from `row` on,
    // or the elements of that row's array. The compact layout unpacks them on the SIMD kernels.
    size_t unpack(size_t row, Value* out, size_t capacity) const {
        static_assert(!detail::is_list<T>, "tcb: unpack one member of the list");
        tcb_reader reader;
        size_t count = 0;
        if (tcb_table_reader(&table_, field_, &reader) == TCB_OK) tcb_reader_unpack(&reader, row, out, capacity, &count, nullptr);
        return count;
    }

    // For a field of codes, the number of strings that they stand for.
    size_t codes() const { return detail::is_code<Value> && table_.image ? record().entries : 0; }

    // The string that a code stands for; empty for a code that the field does not have.
    template <class Unsigned> Str string(Code<Unsigned> code) const {
        return codes() != 0 ? detail::string_of<L>(detail::image_of(table_), record(), code.value) : Str{};
    }

private:
    const detail::FieldRecord& record() const { return detail::image_of(table_).field(field_); }

    Cells cells_;
    tcb_table table_{};
    size_t field_ = 0;
};

}  // namespace tcb
