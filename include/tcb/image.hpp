// Part of tcb.hpp: the records at the start of a loaded table. It mirrors tcb-core/src/image, which has diagrams.
//
//     | TableRecord | FieldRecord for each field | KeyRecord for each key | what they point to |

// Every load hands this number to the library, which accepts only its own.
static_assert(TCB_ABI_VERSION == 2, "tcb: tcb.hpp and tcb.h are from different releases");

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

}  // namespace tcb

namespace tcb::detail {

struct TableRecord {
    uint32_t rows, row_size, cells;
    uint16_t fields, keys;
    uint8_t unread[8];
};

// What the integers in a compact field's lane of values are.
enum class Meaning : uint8_t { plain, indexes, whole };

struct FieldRecord {
    uint32_t tag, length;
    tcb_type value_type;
    bool is_array, is_optional, has_holes;
    // The first row's cell, or a compact field's lanes.
    uint32_t cells;
    uint32_t elements, values;
    // The spans of a code field, or a compact field's dictionary of numbers.
    uint32_t entries_at, entries;
    // A uint64_t: the place that spans count from, or an address in the file if the text is borrowed.
    uint32_t text[2];
    bool is_borrowed, is_required, in_file, is_keyed, counts_up;
    Meaning meaning;
    uint8_t unread[2];
};

// How a value finds its group of rows.
enum class Finder : uint8_t { counting, bitmap, paged, hashed, sorted };

// How a key of several fields searches a group, if the finder covers only its first field.
enum class Tail : uint8_t { none, ascending, scanned };

// All zeroes is a key that finds nothing.
struct KeyRecord {
    int64_t first;
    uint32_t span, finder_at;
    // Where each group's places start, and the row at each place. A list that would only count up is at 0.
    uint32_t starts, rows;
    uint32_t places;
    uint16_t fields[TCB_KEY_FIELDS];
    uint8_t field_count;
    Finder finder;
    Tail tail;
    uint8_t witness_width, row_width, page_shift;
    uint8_t unread[6];
};

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
inline constexpr bool is_big_endian = true;
#else
inline constexpr bool is_big_endian = false;
#endif

// The `T` at an address of any alignment.
template <class T> TCB_INLINE T read_at(const void* address) {
    T value;
    std::memcpy(static_cast<void*>(&value), address, sizeof value);
    return value;
}

// The same bytes as a struct of the same layout.
template <class T, class Twin> TCB_INLINE T read_as(const Twin& twin) { return read_at<T>(&twin); }

template <class Unsigned> TCB_INLINE Unsigned little_endian_at(const void* address) {
    if constexpr (!is_big_endian) return read_at<Unsigned>(address);
    Unsigned value = 0;
    for (size_t at = sizeof value; at-- != 0;) value = value << 8 | static_cast<const unsigned char*>(address)[at];
    return value;
}

// A number of one to four bytes. Padding behind each list makes it safe to read four.
TCB_INLINE uint32_t number_at(const char* address, uint32_t width) {
    const uint32_t word = read_at<uint32_t>(address), spare = 32 - 8 * width;
    return is_big_endian ? word >> spare : word & UINT32_MAX >> spare;
}

template <class T> TCB_INLINE const T& object_at(const char* address) {
    return *static_cast<const T*>(static_cast<const void*>(address));
}

// The bytes of a loaded table.
struct Image {
    const char* bytes = nullptr;

    const TableRecord& table() const { return object_at<TableRecord>(bytes); }
    const FieldRecord& field(size_t number) const { return object_at<FieldRecord>(field_at(number)); }
    const KeyRecord& key(size_t number) const { return object_at<KeyRecord>(field_at(table().fields) + number * sizeof(KeyRecord)); }

    // The address that a field's strings count from.
    const char* text_of(const FieldRecord& record) const {
        const auto text = static_cast<uintptr_t>(read_at<uint64_t>(record.text));
        return record.is_borrowed ? reinterpret_cast<const char*>(text) : bytes + text;
    }

private:
    const char* field_at(size_t number) const { return bytes + sizeof(TableRecord) + number * sizeof(FieldRecord); }
};

// The same, where the type says how they are laid out.
template <Layout L> struct ImageIn : Image {};

inline Image image_of(const tcb_table& table) { return {static_cast<const char*>(table.image)}; }

}  // namespace tcb::detail
