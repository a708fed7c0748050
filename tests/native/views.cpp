// What tcb.hpp gives outlives the handle that it came from, or cannot be had from a temporary. Its ranges and
// strings act like the standard ones.
#include <algorithm>
#include <memory>
#include <set>
#include <sstream>
#include <tcb.hpp>
#include <unordered_map>

#include "support.hpp"

namespace {

using tcb::Layout;

// Whether an expression of `it`, which is a `T`, compiles.
template <class T, class Use> constexpr bool takes(Use) { return std::is_invocable_v<Use, T>; }
#define USE(...) []([[maybe_unused]] auto&& it) -> decltype(void(__VA_ARGS__)) {}
#define IT std::forward<decltype(it)>(it)

[[maybe_unused]] void log_pointer(const char*) {}
[[maybe_unused]] void log_view(std::string_view) {}
[[maybe_unused]] void lend(tcb::Bytes) {}

// The control is always the same type as a variable.
template <class T, class Use> constexpr bool needs_a_name(Use use) {
    return takes<T&>(use) && takes<const T&>(use) && !takes<T>(use) && !takes<const T>(use);
}

void temporaries_lend_nothing() {
    using Result = tcb::Result<tcb::Measurement>;
    EXPECT(needs_a_name<Result>(USE(log_pointer(IT.error().message()))));
    EXPECT(needs_a_name<Result>(USE(log_view(IT.error().message()))));
    EXPECT(needs_a_name<Result>(USE(IT.error().message().c_str())));
    EXPECT(needs_a_name<Result>(USE(IT.error().message().view())));
    EXPECT(needs_a_name<Result>(USE(&IT.error())) && needs_a_name<Result>(USE(&*IT)));
    EXPECT(needs_a_name<tcb::Optional<float[3]>>(USE(&*IT)));

    struct Buffer {
        char bytes[64];
        const char* data() const { return bytes; }
        size_t size() const { return sizeof bytes; }
    };
    const auto lent = USE(lend(IT));
    EXPECT(needs_a_name<std::vector<char>>(lent) && needs_a_name<std::string>(lent) && needs_a_name<Buffer>(lent));
    EXPECT(needs_a_name<std::array<char, 8>>(lent) && needs_a_name<std::array<std::byte, 800>>(lent));
    EXPECT(takes<std::string_view>(lent) && takes<tcb::Bytes>(lent) && takes<tcb::Array<char>>(lent));
    EXPECT(takes<std::array<char, 8>&>(USE(tcb::Arena{IT})) && !takes<std::array<char, 8>>(USE(tcb::Arena{IT})));
}

struct Level {
    int32_t level;
    int64_t experience;
};

constexpr auto tcb_describe(tcb::Type<Level>) {
    return tcb::describe("Level", {TCB_FIELD(Level, level, 1), TCB_FIELD(Level, experience, 2)}, {tcb::Key{2}.ordered()});
}

struct Item {
    tcb::Str name;
    tcb::Array<tcb::Str> tags;
    tcb::Str unlisted;
};

constexpr auto tcb_describe(tcb::Type<Item>) { return tcb::describe("Item", {TCB_FIELD(Item, name, 3), TCB_FIELD(Item, tags, 10)}); }

Bytes file(const char* name) { return read_file(std::string("examples/data/tables/") + name + ".tcb"); }

// What `take` gets from a copy of the handle, after that copy has been overwritten and freed.
template <class Handle, class Take> auto outliving(const Handle& handle, Take take) {
    const auto copy = std::make_unique<Handle>(handle);
    const auto view = take(*copy);
    *copy = Handle{};
    return view;
}

template <class Range> void has_random_access(const Range& range) {
    using Iterator = decltype(range.begin());
    static_assert(std::is_same_v<typename std::iterator_traits<Iterator>::iterator_category, std::random_access_iterator_tag>);
#ifdef __cpp_lib_ranges
    static_assert(std::random_access_iterator<Iterator>);
#endif
    Iterator at = range.begin();
    EXPECT(range.end() - at == static_cast<ptrdiff_t>(range.size()) && at < range.end() && range.end() >= at);
    EXPECT(at++ == range.begin() && at == 1 + range.begin() && at-- > range.begin() && at <= range.begin());
    EXPECT(std::prev(range.end()) == std::next(at, static_cast<ptrdiff_t>(range.size()) - 1));
}

template <Layout L> void views_stand_alone() {
    alignas(16) std::byte memory[16 << 10];
    tcb::Arena arena{memory};
    const auto levels = *tcb::load<Level, L>(file("Level"), arena);
    const auto items = *tcb::load<Item, L>(file("Item"), arena);
    const auto experience = levels.column(&Level::experience);
    const auto tags = items.column(&Item::tags);

    const auto matches = outliving(levels, [](const auto& table) { return table.between(0, 18900); });
    EXPECT(matches.size() == 10 && matches[9].level == 10);
    EXPECT(outliving(matches, [](const auto& range) { return range.end(); })[-1].level == 10);
    EXPECT(outliving(levels, [](const auto& table) { return table.begin(); })[9].experience == 18900);
    EXPECT(outliving(levels, [](const auto& table) { return table.column(&Level::level); })[9] == 10);
    EXPECT(outliving(experience, [](const auto& column) { return column.begin(); })[9] == 18900);
    EXPECT(outliving(levels.rows_between(18900, INT64_MAX), [](const auto& range) { return range.begin(); })[1] == 10);
    const auto list = outliving(tags, [](const auto& column) { return column[0]; });
    EXPECT(outliving(list, [](const auto& range) { return range.begin(); })[1] == "blade");

    has_random_access(levels), has_random_access(experience), has_random_access(matches), has_random_access(list);
    const auto above = std::upper_bound(levels.begin(), levels.end(), 18901, [](int64_t value, const Level& row) { return value < row.experience; });
    EXPECT(std::prev(above)->level == 10 && levels.at_most(18901)->level == 10 && levels.at_least(18901)->level == 11);
    EXPECT(std::lower_bound(experience.begin(), experience.end(), 18900) - experience.begin() == 9);
    EXPECT((*std::make_reverse_iterator(levels.end())).level == 60 && !levels.at_most(-1));
}

void messages_last_as_long_as_what_holds_them() {
    tcb::Arena arena{nullptr, 0};
    auto result = tcb::load<Level>("junk", arena);
    const char* const pointer = result.error().message();
    const std::string_view view = result.error().message();
    const auto copy = result.error().message(), of_temporary = tcb::load<Level>("junk", arena).error().message();
    EXPECT(view == "Level: this is not a TCB file" && view == pointer);
    result = {};
    EXPECT(copy.view() == "Level: this is not a TCB file" && of_temporary.view() == copy.view());
}

void strings_act_like_views() {
    alignas(16) std::byte memory[8 << 10];
    tcb::Arena arena{memory};
    // The file is a temporary, so its strings are copied whatever the options say.
    tcb::Options options;
    options.borrow_strings = true;
    const auto items = *tcb::load<Item>(file("Item"), arena, options);
    for (const Item& item : items) {
        EXPECT(static_cast<size_t>(reinterpret_cast<const std::byte*>(item.name.data()) - memory) < sizeof memory);
        EXPECT(item.unlisted.data() && item.unlisted.view().data() && item.unlisted.begin() == item.unlisted.end());
    }

    const tcb::Str sword = items[0].name, nul{"a\0b", 3};
    EXPECT(sword == "Rusty Sword" && std::string{"Rusty Sword"} == sword && sword != nul && sword == sword.view());
    EXPECT(sword < nul && "a" < nul && nul <= nul && nul > sword.view() && nul >= std::string{"a"} && !(nul < nul));
    EXPECT(std::hash<tcb::Str>{}(nul) == std::hash<std::string_view>{}(nul));
    EXPECT(std::unordered_map<tcb::Str, int>{{sword, 1}, {nul, 2}}.at(nul) == 2 && *std::set<tcb::Str>{nul, sword}.begin() == sword);
    std::ostringstream printed;
    printed.width(4);
    printed << nul << tcb::Str{};
    EXPECT(printed.str() == std::string(" a\0b", 4));
}

}  // namespace

int main() {
    temporaries_lend_nothing();
    views_stand_alone<Layout::rows>();
    views_stand_alone<Layout::columns>();
    views_stand_alone<Layout::compact>();
    messages_last_as_long_as_what_holds_them();
    strings_act_like_views();
}
