// Part of tcb.hpp: the bytes of a file, which somebody else must keep.

namespace tcb {
namespace detail {

template <class T, class = void> inline constexpr bool is_byte_range = false;
template <class T> inline constexpr bool is_byte_range<T, std::enable_if_t<sizeof(*std::data(std::declval<const T&>())) == 1>> = true;

// A string_view or a span: it is made from an address and a size, and has no room for more.
template <class T, class = void> inline constexpr bool is_view = false;
template <class T>
inline constexpr bool is_view<T, std::void_t<decltype(T{std::data(std::declval<T&>()), std::size(std::declval<T&>())})>> =
    std::is_trivially_destructible_v<T> && sizeof(T) <= 2 * sizeof(void*);

// Whether the bytes of a `T` end when it does.
template <class T> inline constexpr bool owns_bytes = is_byte_range<T> && !is_view<std::remove_cv_t<std::remove_reference_t<T>>>;

}  // namespace detail

// An address and a size, or any array or container of bytes that is not a temporary.
class Bytes {
public:
    constexpr Bytes() = default;
    constexpr Bytes(const void* data, size_t size) : data_(data), size_(size) {}
    template <class Range, class = std::enable_if_t<detail::is_byte_range<Range>>>
    constexpr Bytes(const Range& bytes) : data_(std::data(bytes)), size_(std::size(bytes)) {}
    template <class Owner, class = std::enable_if_t<detail::owns_bytes<Owner>>>
    Bytes(const Owner&& temporary) = delete;  // Keep the container in a variable.

    constexpr const void* data() const { return data_; }
    constexpr size_t size() const { return size_; }

private:
    const void* data_ = nullptr;
    size_t size_ = 0;
};

}  // namespace tcb
