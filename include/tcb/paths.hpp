// Part of tcb.hpp: finds the field at the end of a path of pointers to members, which may lead through a list.

namespace tcb::detail {

// Where a path has led.
struct Location {
    // From the start of the row, or of a record once the path has entered a list.
    size_t offset = 0;
    bool is_in_list = false;
    size_t list_offset = 0;
};

template <class Holder, class... Steps> struct Path {
    using End = Holder;

    static Location walk(Location at) { return at; }
};

template <class Holder, class Step, class... Steps> struct Path<Holder, Step, Steps...> {
    using Reached = std::remove_cv_t<std::remove_reference_t<decltype(std::declval<Holder&>().*std::declval<Step>())>>;
    static constexpr bool enters_list = is_list<Reached> && sizeof...(Steps) != 0;
    using Rest = Path<std::conditional_t<enters_list, RecordOf<Reached>, Reached>, Steps...>;
    using End = std::conditional_t<enters_list, InList<typename Rest::End>, typename Rest::End>;

    static Location walk(Location at, Step step, Steps... steps) {
        union Storage {
            char bytes[sizeof(Holder)];
            Holder holder;
            Storage() {}
        } storage;
        at.offset += static_cast<size_t>(reinterpret_cast<const char*>(&(storage.holder.*step)) - storage.bytes);
        return Rest::walk(enters_list ? Location{0, true, at.offset} : at, steps...);
    }
};

// The type at the end of a path.
template <class Row, class... Steps> using MemberAt = typename Path<Row, Steps...>::End;

// The place in the schema of that field, or of a list's first. It is past the last if the member is not described.
template <class Row, class... Steps> size_t field_number(Steps... steps) {
    using End = MemberAt<Row, Steps...>;
    const Location at = Path<Row, Steps...>::walk({}, steps...);
    size_t number = 0;
    for (const tcb_field& field : description<Row>.fields) {
        const tcb_list list = list_with<Row>(number);
        const bool is_listed = list.field_count != 0;
        if constexpr (is_list<End>) {
            if (is_listed && list.offset == at.offset) break;
        } else {
            using M = Member<End>;
            const bool is_there = field.offset == at.offset && is_listed == at.is_in_list && list.offset == at.list_offset;
            const bool has_type = field.value_type == M::type || (field.value_type == TCB_TYPE_I32 && M::type == TCB_TYPE_ENUM);
            if (is_there && has_type && field.shape == M::shape && field.length == M::length) break;
        }
        ++number;
    }
    return number;
}

}  // namespace tcb::detail
