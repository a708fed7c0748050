// Part of tcb.hpp: reads the fields of a compact table. It mirrors tcb-core/src/image/lane.rs and view/field.rs.

namespace tcb {
namespace detail {

// The lanes that a field can have, in the order of their records.
enum class Part { values, text_ends, presence, array_ends, element_presence };

struct Bounds {
    uint32_t start, end;
};

// Integers in groups, each of which is a line plus packed remainders. All arithmetic wraps.
//
//     value = base + (slope * index in the group >> 8) + remainder
template <class Word> class Lane {
public:
    Lane() = default;
    TCB_INLINE Lane(Image image, const FieldRecord& field, Part part) {
        const auto record = read_at<Record>(image.bytes + field.cells + static_cast<size_t>(part) * sizeof(Record));
        data_ = image.bytes + record.data;
        headers_ = image.bytes + record.headers;
        shift_ = record.shift;
    }

    // For many reads: a lane that is one level line then needs no header.
    void prepare() {
        if (shift_ != one_group) return;
        line_ = place_of(0).line;
        is_level_ = line_.slope == 0;
    }

    TCB_INLINE Word operator[](uint32_t index) const {
        if (is_level_) return line_.base + static_cast<Word>(bits_at(uint64_t{index} * line_.width) & line_.mask);
        const Place place = place_of(index);
        return place.line.value(place.within, bits_at(place.bit));
    }

    // In a lane of ends, where the thing at `index` starts and ends. Mostly one load holds both.
    TCB_INLINE Bounds bounds(uint32_t index) const {
        const Place end = place_of(index);
        if (end.within == 0 || end.line.width > 28) return bounds_apart(index);
        const uint64_t both = bits_at(end.bit - end.line.width);
        return {end.line.value(end.within - 1, both), end.line.value(end.within, both >> end.line.width)};
    }

private:
    static constexpr uint32_t group_size = 128, one_group = 31;

    struct Record {
        uint32_t data, headers, shift;
    };

    struct Line {
        Word base, slope;
        uint64_t width, mask;

        TCB_INLINE Word value(uint32_t within, uint64_t bits) const { return base + rise(within) + static_cast<Word>(bits & mask); }

        TCB_INLINE Word rise(uint32_t within) const {
            const int64_t signed_slope = static_cast<std::make_signed_t<Word>>(slope);
            if constexpr (sizeof(Word) == 4) return static_cast<Word>(signed_slope * within >> 8);
            else return static_cast<Word>(signed_slope >> 8) * within + (static_cast<uint32_t>(slope & 0xFF) * within >> 8);
        }
    };

    struct Place {
        Line line;
        uint32_t within;
        uint64_t bit;
    };

    TCB_INLINE Place place_of(uint32_t index) const {
        const uint32_t group = index >> shift_, within = index - group * group_size;
        const char* const header = headers_ + size_t{group} * (2 * sizeof(Word) + sizeof(uint32_t));
        // The group's first bit is a multiple of its size, and the width is kept below that.
        const uint64_t packed = read_at<uint32_t>(header + 2 * sizeof(Word)), width = packed % group_size;
        const uint64_t mask = sizeof(Word) == 8 && width == 64 ? UINT64_MAX : ~(UINT64_MAX << width);
        return {{read_at<Word>(header), read_at<Word>(header + sizeof(Word)), width, mask}, within, packed - width + within * width};
    }

    // At least 57 bits of the remainders, from this one on.
    TCB_INLINE uint64_t bits_at(uint64_t bit) const { return little_endian_at<uint64_t>(data_ + bit / 8) >> bit % 8; }

    TCB_INLINE Bounds bounds_apart(uint32_t index) const { return {index == 0 ? 0 : (*this)[index - 1], (*this)[index]}; }

    const char *data_ = nullptr, *headers_ = nullptr;
    uint32_t shift_ = 0;
    bool is_level_ = false;
    Line line_{};
};

// A field's dictionary of strings, by code.
class PackedText {
public:
    PackedText() = default;
    TCB_INLINE PackedText(Image image, const FieldRecord& field) : text_(image.text_of(field)), ends_(image, field, Part::text_ends) {}

    // Each string's NUL lies before its end.
    TCB_INLINE Str operator[](uint32_t code) const {
        const Bounds bounds = ends_.bounds(code);
        return {text_ + bounds.start, bounds.end - bounds.start - (bounds.end != bounds.start)};
    }

private:
    const char* text_ = nullptr;
    Lane<uint32_t> ends_;
};

// Stands for a lane that a field of this type does not have.
struct NoLane {
    NoLane() = default;
    template <class... Ignored> TCB_INLINE NoLane(const Ignored&...) {}
    void prepare() {}
};

template <bool Has, class T> using LaneIf = std::conditional_t<Has, T, NoLane>;

// A field's values, or their Optionals if `Flags` says which are present. Elements count on from row to row.
template <class T, Part Flags> class PackedValues {
    using Value = typename Unwrap<T>::Inner;

    static constexpr tcb_type type = value_type<Value>();
    static constexpr bool is_float = type == TCB_TYPE_F32 || type == TCB_TYPE_F64;
    static constexpr bool is_long = type == TCB_TYPE_I64 || type == TCB_TYPE_TICKS || type == TCB_TYPE_F64;

public:
    PackedValues() = default;
    TCB_INLINE PackedValues(Image image, const FieldRecord& field)
        : entries_(image.bytes + field.entries_at), meaning_(field.meaning), narrow_(image, field, Part::values),
          wide_(image, field, Part::values), flags_(image, field, Flags), text_(image, field) {}

    void prepare() {
        if (type == TCB_TYPE_UUID || (is_long && meaning_ == Meaning::plain)) wide_.prepare();
        else narrow_.prepare();
        flags_.prepare();
    }

    TCB_INLINE T operator[](uint32_t at) const {
        if constexpr (Unwrap<T>::optional) return flags_[at] != 0 ? T{value(at)} : T{};
        else return value(at);
    }

private:
    TCB_INLINE Value value(uint32_t at) const {
        if constexpr (type == TCB_TYPE_STR) {
            return text_[narrow_[at]];
        } else if constexpr (type == TCB_TYPE_UUID) {
            const uint64_t halves[] = {wide_[2 * at], wide_[2 * at + 1]};
            const uint64_t stored[] = {little_endian_at<uint64_t>(halves), little_endian_at<uint64_t>(halves + 1)};
            return read_at<Uuid>(stored);
        } else if constexpr (type == TCB_TYPE_BOOL) {
            return narrow_[at] != 0;
        } else if constexpr (type == TCB_TYPE_CODE8 || type == TCB_TYPE_CODE16 || type == TCB_TYPE_CODE32) {
            return {static_cast<decltype(Value::value)>(narrow_[at])};
        } else if constexpr (is_long) {
            return meaning_ == Meaning::plain ? with_bits(wide_[at]) : looked_up<uint64_t>(narrow_[at]);
        } else if constexpr (is_float) {
            const uint32_t word = narrow_[at];
            return meaning_ == Meaning::plain ? with_bits(word) : looked_up<uint32_t>(word);
        } else if constexpr (sizeof(Value) < 4) {
            return with_bits(static_cast<std::conditional_t<sizeof(Value) == 1, uint8_t, uint16_t>>(narrow_[at]));
        } else {
            return with_bits(narrow_[at]);
        }
    }

    // A number that is not stored as its own bits.
    template <class Bits> TCB_INLINE Value looked_up(uint32_t word) const {
        if constexpr (is_float) {
            if (meaning_ == Meaning::whole) return static_cast<Value>(static_cast<int32_t>(word));
        }
        return with_bits(little_endian_at<Bits>(entries_ + size_t{word} * sizeof(Bits)));
    }

    template <class Bits> TCB_INLINE static Value with_bits(Bits bits) { return read_at<Value>(&bits); }

    const char* entries_ = nullptr;
    Meaning meaning_ = Meaning::plain;
    Lane<uint32_t> narrow_;
    LaneIf<is_long || type == TCB_TYPE_UUID, Lane<uint64_t>> wide_;
    LaneIf<Unwrap<T>::optional, Lane<uint32_t>> flags_;
    LaneIf<type == TCB_TYPE_STR, PackedText> text_;
};

}  // namespace detail

// One row's array where no Array can point at it. It reads like one, but gives its elements by value.
template <class T> class Elements : public detail::Indexed<Elements<T>> {
public:
    using Values = detail::PackedValues<T, detail::Part::element_presence>;

    Elements() = default;
    Elements(const Values& values, detail::Bounds bounds) : values_(values), first_(bounds.start), size_(bounds.end - bounds.start) {}
    // Elements that are not packed, and lie `step` bytes apart.
    Elements(const void* first, size_t step, size_t size)
        : plain_(static_cast<const char*>(first)), step_(static_cast<uint32_t>(step)), size_(static_cast<uint32_t>(size)), is_plain_(true) {}

    size_t size() const { return size_; }
    TCB_INLINE T operator[](size_t index) const {
        if (index >= size_) return T{};
        return is_plain_ ? detail::read_at<T>(plain_ + index * step_) : values_[first_ + static_cast<uint32_t>(index)];
    }

private:
    Values values_;
    const char* plain_ = nullptr;
    uint32_t step_ = 0, first_ = 0, size_ = 0;
    bool is_plain_ = false;
};

namespace detail {

// What stands for the array in a member `T`, or for its set.
template <class T, class Range = Elements<typename Member<T>::Element>>
using ElementsOf = std::conditional_t<Member<T>::distinct, SetOf<Range>, Range>;

// A field of arrays, whose member is a `T`.
template <class T> class PackedArrays {
    using Range = Elements<typename Member<T>::Element>;
    using Cell = OptionalIf<Member<T>::optional, ElementsOf<T>>;

public:
    PackedArrays() = default;
    TCB_INLINE PackedArrays(Image image, const FieldRecord& field)
        : values_(image, field), ends_(image, field, Part::array_ends), flags_(image, field, Part::presence) {}

    void prepare() { values_.prepare(), flags_.prepare(); }

    TCB_INLINE Cell operator[](uint32_t row) const {
        if constexpr (Member<T>::optional) {
            if (flags_[row] == 0) return {};
        }
        return ElementsOf<T>{Range{values_, ends_.bounds(row)}};
    }

private:
    typename Range::Values values_;
    Lane<uint32_t> ends_;
    LaneIf<Member<T>::optional, Lane<uint32_t>> flags_;
};

// Any field of a compact table, by row.
template <class T> using Packed = std::conditional_t<Member<T>::array, PackedArrays<T>, PackedValues<T, Part::presence>>;

// One cell of a compact table. `T` must be the member of that field, and the row must exist.
template <class T> TCB_INLINE auto unpack(Image image, size_t field, size_t row) {
    return Packed<T>{image, image.field(field)}[static_cast<uint32_t>(row)];
}

}  // namespace detail
}  // namespace tcb
