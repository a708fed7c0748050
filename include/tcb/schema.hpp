// Part of tcb.hpp: describes a struct as a constant tcb_schema, with each field's type deduced from its member.
//
//     constexpr auto tcb_describe(tcb::Type<Item>) {   // in the namespace of Item
//         return tcb::describe("Item",
//                              {TCB_FIELD(Item, id, 1).required(), TCB_FIELD(Item, stats.weight, 2)},
//                              {tcb::Key{1}});
//     }

// The field with this tag, which loads into `member` of `Row`. The member may be nested.
#define TCB_FIELD(Row, member, tag) TCB_NAMED_FIELD(Row, member, tag, #member)

// The same, with another name in errors.
#define TCB_NAMED_FIELD(Row, member, tag, name) \
    ::tcb::Field<Row>::template of<decltype(::std::declval<Row&>().member)>(tag, name, offsetof(Row, member))

static_assert(alignof(tcb_field) == alignof(void*), "tcb: tcb.h was compiled with its structs packed");

namespace tcb {

// Selects the `tcb_describe` of a row type.
template <class Row> struct Type {};

namespace detail {

// Only an enum with a fixed underlying type can hold values that it has no name for.
template <class E, class = void> inline constexpr bool is_open_enum = false;
template <class E> inline constexpr bool is_open_enum<E, std::void_t<decltype(E{std::underlying_type_t<E>{}})>> = true;

template <class T, size_t Size>
inline constexpr bool is_int = std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) == Size && !std::is_same_v<T, wchar_t>;

template <class T> constexpr tcb_type value_type() {
    if constexpr (std::is_enum_v<T>) {
        using Underlying = std::underlying_type_t<T>;
        static_assert(is_open_enum<T> && (is_int<Underlying, 4> || is_int<Underlying, 8>),
                      "tcb: declare the enum with `: int32_t`, or with `: int64_t` for a bit set");
        return sizeof(T) == 4 ? TCB_TYPE_ENUM : TCB_TYPE_I64;
    }
    else if constexpr (std::is_same_v<T, bool>) return TCB_TYPE_BOOL;
    else if constexpr (is_int<T, 4>) return TCB_TYPE_I32;
    else if constexpr (is_int<T, 8>) return TCB_TYPE_I64;
    else if constexpr (std::is_same_v<T, float>) return TCB_TYPE_F32;
    else if constexpr (std::is_same_v<T, double>) return TCB_TYPE_F64;
    else if constexpr (std::is_same_v<T, Str>) return TCB_TYPE_STR;
    else if constexpr (std::is_same_v<T, Uuid>) return TCB_TYPE_UUID;
    else if constexpr (std::is_same_v<T, Date> || std::is_same_v<T, Duration>) return TCB_TYPE_TICKS;
    else if constexpr (std::is_same_v<T, Code8>) return TCB_TYPE_CODE8;
    else if constexpr (std::is_same_v<T, Code16>) return TCB_TYPE_CODE16;
    else {
        static_assert(std::is_same_v<T, Code32>, "tcb: no column can be loaded into a member of this type");
        return TCB_TYPE_CODE32;
    }
}

template <class T> struct Unwrap {
    using Inner = T;
    static constexpr bool optional = false;
};
template <class T> struct Unwrap<Optional<T>> {
    using Inner = T;
    static constexpr bool optional = true;
};

template <class T, bool IsArray, size_t Length> struct Extent {
    using Element = T;
    static constexpr bool array = IsArray;
    static constexpr size_t length = Length;
};
template <class T> struct ExtentOf : Extent<T, false, 0> {};
template <class T> struct ExtentOf<Array<T>> : Extent<T, true, 0> {};
template <class T, size_t N> struct ExtentOf<T[N]> : Extent<T, true, N> {};
template <class T, size_t N> struct ExtentOf<std::array<T, N>> : Extent<T, true, N> {
    static_assert(N > 0, "tcb: an inline array cannot be empty");
};

// A member taken apart: maybe an optional, of maybe an array, of maybe optionals, of a value.
template <class T> struct Member : Unwrap<T>, ExtentOf<typename Unwrap<T>::Inner> {
    using Element = typename Member::ExtentOf::Element;
    using Value = std::conditional_t<Member::array, typename Unwrap<Element>::Inner, Element>;

    static constexpr bool holes = Member::array && Unwrap<Element>::optional;
    static constexpr tcb_type type = value_type<Value>();
    static constexpr uint8_t shape =
        (Member::array ? TCB_ARRAY : 0) | (Member::optional ? TCB_OPTIONAL : 0) | (holes ? TCB_HOLES : 0);
};

struct Gather;

}  // namespace detail

// One column, and the member of `Row` that it goes to. Make it with TCB_FIELD.
template <class Row> struct Field {
    static_assert(std::is_trivially_copyable_v<Row>, "tcb: a row must be trivially copyable");
    static_assert(std::is_standard_layout_v<Row>, "tcb: a row must have standard layout");
    static_assert(alignof(Row) <= TCB_ARENA_ALIGN, "tcb: a row cannot be aligned to more than an arena is");

    template <class T> static constexpr Field of(uint32_t tag, const char* name, size_t offset) {
        using M = detail::Member<std::remove_cv_t<T>>;
        return Field{{tag, name, offset, M::type, M::shape, 0, static_cast<uint32_t>(M::length)}};
    }

    // A file that lacks the column is refused, rather than read as zero, empty or absent.
    constexpr Field required() const {
        Field field = *this;
        field.raw_.flags |= TCB_FIELD_REQUIRED;
        return field;
    }

private:
    friend struct detail::Gather;

    constexpr explicit Field(const tcb_field& raw) : raw_(raw) {}

    tcb_field raw_;
};

// The tags of one to four fields that rows are looked up by. A row in which one is absent is left out.
// An array can be a key on its own, and a float can be in an ordered key.
struct Key {
    constexpr explicit Key(uint32_t first, uint32_t second = 0, uint32_t third = 0, uint32_t fourth = 0)
        : raw_{{first, second, third, fourth}, 0} {}

    // Any number of rows may share the key. Otherwise two that do are an error.
    constexpr Key many() const { return with(TCB_KEY_MANY); }
    // It gets a hash index of its own, even where a smaller index would serve.
    constexpr Key hashed() const { return with(TCB_KEY_HASHED); }
    // It also finds the rows at most, at least and between values.
    constexpr Key ordered() const { return with(TCB_KEY_ORDERED); }

private:
    friend struct detail::Gather;

    constexpr Key with(uint32_t flag) const {
        Key key = *this;
        key.raw_.flags |= flag;
        return key;
    }

    tcb_key raw_;
};

namespace detail {

template <class Row, size_t Fields, size_t Keys> struct Description {
    using Described = Row;

    const char* name;
    tcb_field fields[Fields];
    // One more, because an array cannot be empty.
    tcb_key keys[Keys + 1];
    size_t key_count;
};

struct Gather {
    template <size_t Keys, class Row, size_t Fields>
    static constexpr auto all(const char* name, const Field<Row> (&fields)[Fields], const Key* keys) {
        Description<Row, Fields, Keys> made{name, {}, {}, Keys};
        for (size_t at = 0; at != Fields; ++at) made.fields[at] = fields[at].raw_;
        for (size_t at = 0; at != Keys; ++at) made.keys[at] = keys[at].raw_;
        return made;
    }
};

template <class Row> constexpr auto checked_description() {
    auto description = tcb_describe(Type<Row>{});
    static_assert(std::is_same_v<typename decltype(description)::Described, Row>, "tcb: these are another row's fields");
    return description;
}

template <class Row> inline constexpr auto description = checked_description<Row>();

}  // namespace detail

// What `tcb_describe` returns.
template <class Row, size_t Fields> constexpr auto describe(const char* name, const Field<Row> (&fields)[Fields]) {
    return detail::Gather::all<0>(name, fields, nullptr);
}

template <class Row, size_t Fields, size_t Keys>
constexpr auto describe(const char* name, const Field<Row> (&fields)[Fields], const Key (&keys)[Keys]) {
    return detail::Gather::all<Keys>(name, fields, keys);
}

// The schema of a row type, as tcb.h takes it.
template <class Row>
inline constexpr tcb_schema schema = {
    sizeof(tcb_schema),
    detail::description<Row>.name,
    sizeof(Row),
    detail::description<Row>.fields,
    std::size(detail::description<Row>.fields),
    detail::description<Row>.keys,
    detail::description<Row>.key_count,
    nullptr,
    0,
    nullptr,
    0,
    nullptr,
};

namespace detail {

template <class T, class = void> inline constexpr bool is_described = false;
template <class T> inline constexpr bool is_described<T, std::void_t<decltype(tcb_describe(Type<T>{}))>> = true;

template <class T> constexpr bool is_row_with_arrays() {
    if constexpr (is_described<T>) {
        for (const tcb_field& field : tcb_describe(Type<T>{}).fields) {
            if (field.shape & TCB_ARRAY) return true;
        }
    }
    return false;
}

template <tcb_type Of> constexpr auto value_of_type() {
    if constexpr (Of == TCB_TYPE_ENUM || Of == TCB_TYPE_I32) return int32_t{};
    else if constexpr (Of == TCB_TYPE_I64 || Of == TCB_TYPE_TICKS) return int64_t{};
    else if constexpr (Of == TCB_TYPE_BOOL) return bool{};
    else if constexpr (Of == TCB_TYPE_F32) return float{};
    else if constexpr (Of == TCB_TYPE_F64) return double{};
    else if constexpr (Of == TCB_TYPE_STR) return Str{};
    else if constexpr (Of == TCB_TYPE_UUID) return Uuid{};
    else if constexpr (Of == TCB_TYPE_CODE8) return Code8{};
    else if constexpr (Of == TCB_TYPE_CODE16) return Code16{};
    else return Code32{};
}

template <bool IsOptional, class T> using OptionalIf = std::conditional_t<IsOptional, Optional<T>, T>;

// The reverse of Member: a type with the bytes of the field at this place in the schema.
template <class Row, size_t Number> struct Stored {
    static constexpr tcb_field field = description<Row>.fields[Number];

    using Value = decltype(value_of_type<field.value_type>());
    using Element = OptionalIf<(field.shape & TCB_HOLES) != 0, Value>;
    using List = std::conditional_t<field.length == 0, Array<Element>, std::array<Element, field.length>>;
    using Cell = OptionalIf<(field.shape & TCB_OPTIONAL) != 0, std::conditional_t<(field.shape & TCB_ARRAY) != 0, List, Value>>;
};

// The type at the end of a path of pointers to members.
template <class Row, class... Path>
using MemberAt = std::remove_cv_t<std::remove_reference_t<decltype((std::declval<Row&>() .* ... .* std::declval<Path>()))>>;

// The place in the schema of the field at the end of that path; past the last if it is not described.
template <class Row, class... Path> size_t field_number(Path... path) {
    union Storage {
        char bytes[sizeof(Row)];
        Row row;
        Storage() {}
    } storage;
    const auto offset = static_cast<size_t>(reinterpret_cast<const char*>(&(storage.row .* ... .* path)) - storage.bytes);
    using M = Member<MemberAt<Row, Path...>>;
    size_t number = 0;
    for (const tcb_field& field : description<Row>.fields) {
        if (field.offset == offset && field.value_type == M::type && field.shape == M::shape && field.length == M::length) break;
        ++number;
    }
    return number;
}

}  // namespace detail
}  // namespace tcb
