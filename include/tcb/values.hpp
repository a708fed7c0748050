// Part of tcb.hpp: the types that a row's members can have, besides bool, integers, floats and enums.

namespace tcb {

// An array in a loaded table.
template <class T> class Array {
public:
    constexpr Array() = default;
    constexpr Array(const T* data, size_t size) : data_(data), size_(size) {}

    constexpr const T* data() const { return data_; }
    constexpr size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr const T* begin() const { return data_; }
    constexpr const T* end() const { return data_ + size_; }
    constexpr const T& operator[](size_t index) const { return data_[index]; }

private:
    const T* data_ = nullptr;
    size_t size_ = 0;
};

// UTF-8 text in a loaded table. It may contain NUL. It compares, hashes and prints as a string_view does.
class Str : public Array<char> {
public:
    using Array::Array;

    // Never null, not even in a member that was only zeroed.
    constexpr const char* data() const { return Array::data() ? Array::data() : ""; }
    constexpr const char* begin() const { return data(); }
    constexpr const char* end() const { return data() + size(); }

    constexpr std::string_view view() const { return {data(), size()}; }
    constexpr operator std::string_view() const { return view(); }
    // Not for borrowed strings, which have no NUL after them.
    constexpr const char* c_str() const { return empty() ? "" : data(); }

    // These are found only where one side is a Str.
    friend constexpr bool operator==(std::string_view a, std::string_view b) { return a.size() == b.size() && a.compare(b) == 0; }
    friend constexpr bool operator!=(std::string_view a, std::string_view b) { return a.size() != b.size() || a.compare(b) != 0; }
    friend constexpr bool operator<(std::string_view a, std::string_view b) { return a.compare(b) < 0; }
    friend constexpr bool operator<=(std::string_view a, std::string_view b) { return a.compare(b) <= 0; }
    friend constexpr bool operator>(std::string_view a, std::string_view b) { return a.compare(b) > 0; }
    friend constexpr bool operator>=(std::string_view a, std::string_view b) { return a.compare(b) >= 0; }
#ifdef __cpp_lib_three_way_comparison
    friend constexpr auto operator<=>(std::string_view a, std::string_view b) { return a.compare(b) <=> 0; }
#endif

    template <class Traits> friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Str text) {
        return out << std::basic_string_view<char, Traits>{text.data(), text.size()};
    }
};

namespace detail {

template <class T> constexpr bool is_row_with_arrays();

template <class T> constexpr T copy_of(const T& value) { return value; }
template <class T, size_t N> constexpr std::array<T, N> copy_of(const T (&values)[N]) {
    std::array<T, N> copy{};
    for (size_t at = 0; at != N; ++at) copy[at] = values[at];
    return copy;
}

}  // namespace detail

// A value that may be absent. Unlike that of std::optional, its layout is fixed.
template <class T> class Optional {
public:
    constexpr Optional() = default;
    constexpr Optional(const T& value) : value_(value), present_(true) {}

    constexpr bool has_value() const { return present_; }
    constexpr explicit operator bool() const { return present_; }
    constexpr const T& operator*() const& TCB_BOUND_TO_THIS { return value_; }
    // A copy, so that a reference to `*table.find(id)` keeps the row alive in every layout.
    constexpr auto operator*() const&& { return detail::copy_of(value_); }
    constexpr const T* operator->() const& TCB_BOUND_TO_THIS { return &value_; }
    // A loop over `table.find(id)->tags` would run after the row has gone.
    constexpr const T* operator->() const&& TCB_BOUND_TO_THIS {
        static_assert(!detail::is_row_with_arrays<T>(), "tcb: this row is a temporary copy with arrays; name it, or write (*row).member");
        return &value_;
    }
    template <class U> constexpr auto value_or(const U& other) const {
        return present_ ? value_ : static_cast<T>(other);
    }

private:
    T value_{};
    bool present_ = false;
};

// A string's number in its column's dictionary. `Column::string` gives the text.
template <class Unsigned> struct Code {
    Unsigned value;

    friend constexpr bool operator==(Code a, Code b) { return a.value == b.value; }
    friend constexpr bool operator!=(Code a, Code b) { return a.value != b.value; }
};

using Code8 = Code<uint8_t>;
using Code16 = Code<uint16_t>;
using Code32 = Code<uint32_t>;

// Sixteen bytes in the order of a .NET Guid: the first three groups are little endian.
struct Uuid {
    uint8_t bytes[16];

    friend bool operator==(const Uuid& a, const Uuid& b) { return std::memcmp(a.bytes, b.bytes, sizeof bytes) == 0; }
    friend bool operator!=(const Uuid& a, const Uuid& b) { return !(a == b); }
};

// A length of time, in ticks of 100 ns. It may be negative.
struct Duration {
    static constexpr int64_t ticks_per_second = 10000000;

    int64_t ticks;

    constexpr double seconds() const { return static_cast<double>(ticks) / ticks_per_second; }
};

// A moment, in ticks of 100 ns since the start of 0001-01-01. The file names no time zone.
struct Date {
    int64_t ticks;

    // The whole seconds since the start of 1970-01-01, rounded down.
    constexpr int64_t unix_seconds() const {
        return ticks / Duration::ticks_per_second - (ticks % Duration::ticks_per_second < 0) - 62135596800;
    }
};

namespace detail {

// What a value is to a key: an int64_t, a double, or the bytes of a string or a uuid.
template <class T> TCB_INLINE auto key_part(const T& value) {
    if constexpr (std::is_same_v<T, Uuid>) return std::string_view{reinterpret_cast<const char*>(value.bytes), sizeof value.bytes};
    else if constexpr (std::is_convertible_v<const T&, std::string_view>) return std::string_view(value);
    else if constexpr (std::is_same_v<T, Date> || std::is_same_v<T, Duration>) return value.ticks;
    else if constexpr (std::is_floating_point_v<T>) return static_cast<double>(value);
    else {
        static_assert(std::is_integral_v<T> || std::is_enum_v<T>, "tcb: no key has a field of this type");
        return static_cast<int64_t>(value);
    }
}

}  // namespace detail

}  // namespace tcb

template <> struct std::hash<tcb::Str> {
    size_t operator()(tcb::Str text) const noexcept { return std::hash<std::string_view>{}(text); }
};
