// Part of tcb.hpp: errors, and results that must be looked at.

namespace tcb {

// An error's sentence, in a string that needs no heap. A temporary one lends its text to nobody.
class Message {
public:
    Message() = default;
    explicit Message(const tcb_error& error) : size_(tcb_error_message(&error, text_, sizeof text_)) {}

    const char* c_str() const& { return text_; }
    std::string_view view() const& { return {text_, size_}; }
    operator const char*() const& { return c_str(); }
    operator std::string_view() const& { return view(); }

    const char* c_str() const&& = delete;  // Name the result or the message first.
    std::string_view view() const&& = delete;  // Name the result or the message first.
    operator const char*() const&& = delete;  // Name the result or the message first.
    operator std::string_view() const&& = delete;  // Name the result or the message first.

private:
    char text_[TCB_MESSAGE_CAPACITY] = {};
    size_t size_ = 0;
};

// Why a call failed. Its members are those of tcb_error.
struct Error : tcb_error {
    Error() : tcb_error{} {}
    Error(const tcb_error& raw) : tcb_error(raw) {}

    // Such as "Item.price (tag 3): the file has i64, the field is i32". The text lasts as long as the error.
    // It is written by this call, so that a game which never asks does not link the sentences.
    const Message& message() const& TCB_BOUND_TO_THIS { return message_ = Message{*this}; }
    Message message() const&& { return Message{*this}; }

private:
    mutable Message message_;
};

template <class T> class Result;

// Success, or an error.
template <> class [[nodiscard]] Result<void> {
public:
    explicit operator bool() const { return error_.status == TCB_OK; }
    const Error& error() const& TCB_BOUND_TO_THIS { return error_; }
    Error error() const&& { return error_; }

private:
    friend struct detail::Access;

    Error error_;
};

namespace detail {

template <class T> inline constexpr bool is_set = !std::is_same_v<T, tcb_measurement>;
template <class Row, Layout L> inline constexpr bool is_set<Table<Row, L>> = false;

}  // namespace detail

// A `T`, or the error that stands in its place. After an error the `T` is empty.
template <class T> class [[nodiscard]] Result : public Result<void> {
public:
    const T& operator*() const& TCB_BOUND_TO_THIS { return value_; }
    T operator*() const&& { return value_; }
    const T* operator->() const& TCB_BOUND_TO_THIS { return &value_; }
    // A loop over `load_all(...)->items` would run after that table's handle has gone.
    const T* operator->() const&& TCB_BOUND_TO_THIS {
        static_assert(!detail::is_set<T>, "tcb: this set of tables is a temporary; name the result, or write (*result).member");
        return &value_;
    }

private:
    friend struct detail::Access;

    T value_{};
};

}  // namespace tcb
