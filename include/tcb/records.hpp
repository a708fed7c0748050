// Part of tcb.hpp: lists of records, sets, maps and the cases of variants.

namespace tcb {

// What a map or a variant gives: a copy that may be absent. Nothing can point into a temporary one.
template <class T> class Checked : public Optional<T> {
public:
    using Optional<T>::Optional;

    constexpr const T* operator->() const& TCB_BOUND_TO_THIS { return &**this; }
    const T* operator->() const&& = delete;  // Name it and test it first, or write (*found).member.
};

// An array of records. Describe each of their members with TCB_LIST_FIELD.
template <class Record> class List : public Array<Record> {
public:
    using Array<Record>::Array;
};

namespace detail {

// Integers compare by their values, so one that is too wide for the elements equals none.
template <class Element, class Given> TCB_INLINE bool is_same_key(const Element& element, const Given& given) {
    static_assert(std::is_same_v<decltype(key_part(element)), decltype(key_part(given))> &&
                      (std::is_same_v<Element, Given> || !(std::is_enum_v<Element> || std::is_enum_v<Given>)),
                  "tcb: this value is not of the type that the set or the map's key has");
    return key_part(element) == key_part(given);
}

}  // namespace detail

// A range that has no value twice. It keeps the file's order, so a lookup goes through it.
template <class Range> class SetOf : public Range {
public:
    constexpr SetOf() = default;
    constexpr SetOf(const Range& values) : Range(values) {}

    template <class Value> bool contains(const Value& value) const {
        for (size_t at = 0; at != this->size(); ++at) {
            if (detail::is_same_key((*this)[at], value)) return true;
        }
        return false;
    }
};

// The same for records with a `key` and a `value`.
template <class Range> class MapOf : public Range {
public:
    constexpr MapOf() = default;
    constexpr MapOf(const Range& entries) : Range(entries) {}

    template <class Key> auto find(const Key& key) const {
        using Found = Checked<std::remove_cv_t<decltype((*this)[0].value)>>;
        for (size_t at = 0; at != this->size(); ++at) {
            const auto& entry = (*this)[at];
            if (detail::is_same_key(entry.key, key)) return Found{entry.value};
        }
        return Found{};
    }

    template <class Key> bool contains(const Key& key) const { return find(key).has_value(); }
};

template <class Key, class Value> struct Entry {
    Key key;
    Value value;
};

template <class T> using Set = SetOf<Array<T>>;
template <class Key, class Value> using Map = MapOf<List<Entry<Key, Value>>>;

namespace detail {

template <class Case, class Number, class Members> struct When {
    Number number;
    Members members;
};

template <class Wanted, class Number> constexpr void pick_case(Number) {
    static_assert(sizeof(Wanted) == 0, "tcb: the variant has no such case");
}

template <class Wanted, class Number, class Case, class Members, class... Others>
constexpr auto pick_case(Number type, const When<Case, Number, Members>& first, const Others&... others) {
    if constexpr (std::is_same_v<Case, Wanted>) return type == first.number ? Checked<Members>{first.members} : Checked<Members>{};
    else return pick_case<Wanted>(type, others...);
}

}  // namespace detail

// One case of a variant: its number and its members. `Case` is what `as` knows it by, if not by their type.
template <class Case = void, class Number, class Members> constexpr auto when(Number number, const Members& members) {
    return detail::When<std::conditional_t<std::is_void_v<Case>, Members, Case>, Number, Members>{number, members};
}

// The members of one case, if `type` is its number. The compiler drops the other cases.
template <class Case, class Number, class... Cases> constexpr auto as(Number type, const Cases&... cases) {
    return detail::pick_case<Case>(type, cases...);
}

}  // namespace tcb
