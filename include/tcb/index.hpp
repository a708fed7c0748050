// Part of tcb.hpp: looks rows up by one key. It mirrors tcb-core/src/view/index.rs, and calls it for rare forms.
//
//              finder              starts               rows
//     value  ---------->  group  ---------->  places  -------->  row numbers

namespace tcb::detail {

inline tcb_key_part raw_part(const int64_t& value) { return {value, nullptr, 0}; }
inline tcb_key_part raw_part(const double& value) { return {0, &value, sizeof value}; }
inline tcb_key_part raw_part(const std::string_view& text) { return {0, text.data() ? text.data() : "", text.size()}; }

template <class T> TCB_INLINE bool is_present(const T&) { return true; }
template <class T> TCB_INLINE bool is_present(const Optional<T>& value) { return value.has_value(); }
template <class T> TCB_INLINE const T& unwrapped(const T& value) { return value; }
template <class T> TCB_INLINE const T& unwrapped(const Optional<T>& value) { return *value; }

inline constexpr tcb_matches no_matches{nullptr, TCB_NO_ROW, 0};

// The fields after the first are one or two 32-bit integers, which compare as one number.
template <class Lead> TCB_INLINE int32_t tail_of(const Lead&, int64_t second) { return static_cast<int32_t>(second); }
template <class Lead> TCB_INLINE int64_t tail_of(const Lead&, int64_t second, int64_t third) {
    return second * (int64_t{1} << 32) + (third - INT32_MIN);
}

// A binary search among one or more places. It gives the first if `holds` is true of none.
template <class Holds> TCB_INLINE uint32_t last_where(Bounds places, const Holds& holds) {
    uint32_t place = places.start, size = places.end - places.start;
    const auto halve = [&] {
        const uint32_t half = size / 2, middle = place + half;
        place = holds(middle) ? middle : place;
        size -= half;
    };
    // A step too many changes nothing, and costs less than a branch on the size that is often guessed wrong.
    do halve(), halve(), halve(), halve(), halve();
    while (size > 1);
    return place;
}

// A table's copy of a key's record.
struct OpenKey : KeyRecord {
    // The number of rows if a row's number is simply its key minus `first`, and otherwise 0.
    uint32_t counted_rows;

    static OpenKey of(const KeyRecord& key) {
        const bool counts = key.finder == Finder::counting && key.starts == 0 && key.rows == 0;
        return {key, counts ? key.span : 0};
    }
};

// What the schema says of key number K.
template <class Row, size_t K> struct KeyOf {
    static_assert(K < schema<Row>.key_count, "tcb: the schema has no key with this number");

    static constexpr tcb_key key = description<Row>.keys[K < schema<Row>.key_count ? K : 0];
    static constexpr size_t size = key.tags[3] ? 4 : key.tags[2] ? 3 : key.tags[1] ? 2 : 1;
    static constexpr bool is_ordered = (key.flags & TCB_KEY_ORDERED) != 0;

    // Where the key's field at this place is in the schema. A tag that no field has is refused by the load.
    static constexpr size_t field(size_t place) {
        for (size_t number = 0; number != schema<Row>.field_count; ++number) {
            if (description<Row>.fields[number].tag == key.tags[place]) return number;
        }
        return 0;
    }

    // A caller's value for the field at this place. A float is first rounded as the field's own values were.
    template <size_t Place, class T> TCB_INLINE static auto part(const T& given) {
        using Value = typename Stored<Row, field(Place)>::Value;
        using Wanted = decltype(key_part(std::conditional_t<is_code<Value>, Str, Value>{}));
        const auto& value = unwrapped(given);
        if constexpr (std::is_floating_point_v<Value> && std::is_arithmetic_v<std::remove_reference_t<decltype(value)>>) {
            return key_part(static_cast<Value>(value));
        } else {
            static_assert(std::is_same_v<decltype(key_part(value)), Wanted>, "tcb: the values do not fit the key's fields");
            return key_part(value);
        }
    }
};

template <class Row, Layout L, size_t K, class = std::make_index_sequence<KeyOf<Row, K>::size>> class Index;

// It lives for one lookup. `Place` counts the key's fields.
template <class Row, Layout L, size_t K, size_t... Place> class Index<Row, L, K, std::index_sequence<Place...>> {
    using Key = KeyOf<Row, K>;
    template <size_t At> using FieldAt = Stored<Row, Key::field(At)>;
    template <size_t At> static constexpr bool is_integer = std::is_integral_v<typename FieldAt<At>::Value>;
    template <size_t At> static constexpr bool fits_tail = At == 0 || (is_integer<At> && sizeof(typename FieldAt<At>::Value) <= 4);

    static constexpr bool is_unique = (Key::key.flags & TCB_KEY_MANY) == 0;
    static constexpr bool is_array = ((FieldAt<Place>::field.shape | ...) & TCB_ARRAY) != 0;
    static constexpr bool is_searched = Key::is_ordered || (std::is_floating_point_v<typename FieldAt<Place>::Value> || ...);
    static constexpr bool can_rank = Key::size == 1 && is_integer<0>;
    static constexpr bool can_have_tail = is_unique && (Key::size == 2 || Key::size == 3) && (fits_tail<Place> && ...);

public:
    TCB_INLINE Index(const tcb_table& table, const OpenKey& key) : table_(table), key_(key), rows_(table) {}

    template <class... Values> TCB_INLINE size_t first(const Values&... values) const {
        static_assert(sizeof...(Values) == Key::size, "tcb: the values do not fit the key's fields");
        return (is_present(values) && ...) ? first_with(Key::template part<Place>(values)...) : TCB_NO_ROW;
    }

    template <class... Values> TCB_INLINE tcb_matches all(const Values&... values) const {
        static_assert(sizeof...(Values) == Key::size, "tcb: the values do not fit the key's fields");
        return (is_present(values) && ...) ? all_with(Key::template part<Place>(values)...) : no_matches;
    }

    // `find` is tcb_find_at_most or tcb_find_at_least.
    template <class Find, class... Values> size_t nearest(Find find, const Values&... values) const {
        static_assert(Key::is_ordered, "tcb: this key is not ordered");
        static_assert(sizeof...(Values) == Key::size, "tcb: the values do not fit the key's fields");
        return (is_present(values) && ...) ? nearest_with(find, Key::template part<Place>(values)...) : TCB_NO_ROW;
    }

    // The last field has two values.
    template <class... Values> tcb_matches between(const Values&... values) const {
        static_assert(Key::is_ordered, "tcb: this key is not ordered");
        static_assert(sizeof...(Values) == Key::size + 1, "tcb: the values do not fit the key's fields");
        return (is_present(values) && ...) ? between_at(std::index_sequence<Place..., Key::size - 1>{}, values...) : no_matches;
    }

    // The same key for the functions of tcb.h. For an empty table it is one that they refuse.
    static tcb_index raw(const tcb_table& table) {
        tcb_index index;
        if (tcb_table_index(&table, K, &index) != TCB_OK) index = {};
        return index;
    }

private:
    // Elements have no row to be compared in, and a sorted finder is for ordered keys and ones that collide.
    TCB_INLINE bool is_rare() const { return is_array ? key_.finder >= Finder::hashed : key_.finder == Finder::sorted; }

    template <class... Parts> TCB_INLINE uint32_t first_with(Parts... parts) const {
        if constexpr (can_rank) {
            const uint64_t row = static_cast<uint64_t>((parts, ...)) - static_cast<uint64_t>(key_.first);
            if (row < key_.counted_rows) return static_cast<uint32_t>(row);
        }
        if constexpr (!is_searched) {
            if (!is_rare()) {
                const Bounds places = places_with(parts...);
                return places.start == places.end ? TCB_NO_ROW : row_at(places.start);
            }
        }
        return ask_library(table_, parts...).first;
    }

    template <class... Parts> TCB_INLINE tcb_matches all_with(Parts... parts) const {
        if constexpr (!is_searched) {
            if (!is_rare()) {
                const Bounds places = places_with(parts...);
                const uint32_t count = places.end - places.start;
                if (count == 0) return no_matches;
                const bool is_listed = count > 1 && key_.rows != 0;
                return {is_listed ? &object_at<uint32_t>(bytes() + key_.rows) + places.start : nullptr, row_at(places.start), count};
            }
        }
        return ask_library(table_, parts...);
    }

    template <class Lead, class... Rest> TCB_INLINE Bounds places_with(Lead lead, Rest... rest) const {
        if constexpr (can_have_tail) {
            if (key_.tail != Tail::none) return place_with_tail(places_of(group_of(lead)), lead, rest...);
        }
        if constexpr (can_rank) return places_of(group_of(lead));
        else return places_of(group_by_hash(std::index_sequence<Place...>{}, lead, rest...));
    }

    // In a finder that covers only the first field.
    template <class Lead> TCB_INLINE uint32_t group_of(Lead value) const {
        if constexpr (is_integer<0>) {
            if (key_.finder != Finder::hashed) return rank(rows_.image(), key_, value);
        }
        return group_by_hash(std::index_sequence<0>{}, value);
    }

    template <size_t... At, class... Parts> TCB_INLINE uint32_t group_by_hash(std::index_sequence<At...>, Parts... parts) const {
        if constexpr (is_array) {
            return no_group;
        } else {
            if (key_.finder != Finder::hashed) return no_group;
            uint64_t hash = 0;
            ((hash = hash_with(hash, parts)), ...);
            return probe(rows_.image(), key_, hash, [&](uint32_t row) { return (this->template holds<At>(row, parts) && ...); });
        }
    }

    template <size_t At, class Part> TCB_INLINE bool holds(uint32_t row, Part part) const {
        constexpr size_t number = Key::field(At);
        const auto& cell = rows_.template cell<number>(row);
        if constexpr (is_code<typename FieldAt<At>::Value>) {
            return string_of<L>(rows_.image(), rows_.image().field(number), unwrapped(cell).value).view() == part;
        } else {
            return key_part(unwrapped(cell)) == part;
        }
    }

    TCB_INLINE auto tail_in(uint32_t row) const { return tail_of(unwrapped(rows_.template cell<Key::field(Place)>(row))...); }

    template <class Lead, class... Rest> TCB_INLINE Bounds place_with_tail(Bounds places, Lead lead, Rest... rest) const {
        if (((rest != static_cast<int32_t>(rest)) || ...) || places.start == places.end) return {};
        const auto wanted = tail_of(lead, rest...);
        uint32_t place = places.start;
        if (key_.tail == Tail::scanned) {
            while (place + 1 != places.end && tail_in(row_at(place)) != wanted) ++place;
        } else if (key_.rows == 0) {
            place = last_where(places, [&](uint32_t row) { return tail_in(row) <= wanted; });
        } else {
            place = last_where(places, [&](uint32_t at) { return tail_in(row_at(at)) <= wanted; });
        }
        return tail_in(row_at(place)) == wanted ? Bounds{place, place + 1} : Bounds{};
    }

    TCB_INLINE Bounds places_of(uint32_t group) const {
        if (group == no_group) return {};
        return key_.starts == 0 ? Bounds{group, group + 1} : read_at<Bounds>(bytes() + key_.starts + size_t{group} * 4);
    }

    TCB_INLINE uint32_t row_at(uint32_t place) const {
        return key_.rows == 0 ? place : number_at(bytes() + key_.rows + size_t{place} * key_.row_width, key_.row_width);
    }

    const char* bytes() const { return rows_.image().bytes; }

    template <class... Parts> TCB_RARE static tcb_matches ask_library(const tcb_table& table, Parts... parts) {
        const tcb_index index = raw(table);
        const tcb_key_part key[] = {raw_part(parts)...};
        tcb_matches found = no_matches;
        tcb_find_all(&index, key, Key::size, &found);
        return found;
    }

    template <class Find, class... Parts> uint32_t nearest_with(Find find, Parts... parts) const {
        const tcb_index index = raw(table_);
        const tcb_key_part key[] = {raw_part(parts)...};
        return find(&index, key, Key::size);
    }

    template <size_t... At, class... Values> tcb_matches between_at(std::index_sequence<At...>, const Values&... values) const {
        return between_with(Key::template part<At>(values)...);
    }

    template <class... Parts> tcb_matches between_with(Parts... parts) const {
        const tcb_index index = raw(table_);
        const tcb_key_part low[] = {raw_part(parts)...}, high[] = {low[Place + (Place + 1 == Key::size)]...};
        tcb_matches found = no_matches;
        tcb_find_between(&index, low, high, Key::size, &found);
        return found;
    }

    const tcb_table& table_;
    const OpenKey& key_;
    Rows<Row, L> rows_;
};

}  // namespace tcb::detail
