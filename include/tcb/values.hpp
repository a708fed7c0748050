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

// UTF-8 text in a loaded table. It may contain NUL.
class Str : public Array<char> {
public:
    using Array::Array;

    constexpr std::string_view view() const { return {data(), size()}; }
    constexpr operator std::string_view() const { return view(); }
    // Not for borrowed strings, which have no NUL after them.
    constexpr const char* c_str() const { return empty() ? "" : data(); }

    friend constexpr bool operator==(Str a, Str b) { return a.view() == b.view(); }
    friend constexpr bool operator==(Str a, std::string_view b) { return a.view() == b; }
    friend constexpr bool operator==(std::string_view a, Str b) { return a == b.view(); }
    friend constexpr bool operator!=(Str a, Str b) { return a.view() != b.view(); }
    friend constexpr bool operator!=(Str a, std::string_view b) { return a.view() != b; }
    friend constexpr bool operator!=(std::string_view a, Str b) { return a != b.view(); }
};

// A value that may be absent. Unlike that of std::optional, its layout is fixed.
template <class T> class Optional {
public:
    constexpr Optional() = default;
    constexpr Optional(const T& value) : value_(value), present_(true) {}

    constexpr bool has_value() const { return present_; }
    constexpr explicit operator bool() const { return present_; }
    constexpr const T& operator*() const& TCB_BOUND_TO_THIS { return value_; }
    // A copy, so that a reference to `*table.find(id)` keeps the row alive in every layout.
    constexpr std::conditional_t<std::is_array_v<T>, const T&, T> operator*() && { return value_; }
    constexpr const T* operator->() const TCB_BOUND_TO_THIS { return &value_; }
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

}  // namespace tcb
