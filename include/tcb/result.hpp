// Part of tcb.hpp: errors, and results that must be looked at.

namespace tcb {

// An error's sentence, in a string that needs no heap.
class Message {
public:
    explicit Message(const tcb_error& error) : size_(tcb_error_message(&error, text_, sizeof text_)) {}

    const char* c_str() const { return text_; }
    std::string_view view() const { return {text_, size_}; }
    operator const char*() const { return c_str(); }
    operator std::string_view() const { return view(); }

private:
    char text_[TCB_MESSAGE_CAPACITY];
    size_t size_;
};

// Why a call failed. Its members are those of tcb_error.
struct Error : tcb_error {
    // Such as "Item.price (tag 3): the file has i64, the field is i32".
    Message message() const { return Message{*this}; }
};

// A `T`, or the error that stands in its place. After an error the `T` is empty.
template <class T> class [[nodiscard]] Result {
public:
    explicit operator bool() const { return error_.status == TCB_OK; }
    const Error& error() const { return error_; }

    const T& operator*() const& TCB_BOUND_TO_THIS { return value_; }
    T operator*() && { return value_; }
    const T* operator->() const TCB_BOUND_TO_THIS { return &value_; }

private:
    friend struct detail::Access;

    T value_{};
    Error error_{};
};

}  // namespace tcb
