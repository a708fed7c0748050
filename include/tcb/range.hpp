// Part of tcb.hpp: the one iterator that tables, columns, arrays and matches share.

namespace tcb::detail {

// Whether a view gives records that it puts together.
template <class View> inline constexpr bool gives_records = false;

// Walks a view that has operator[]. It holds a copy of the view, so it depends on nothing but the arena.
// Like the iterator of a vector<bool>, it has random access even where it gives values rather than references.
template <class View> class Iterator {
public:
    using reference = decltype(std::declval<const View&>()[0]);
    using value_type = std::remove_cv_t<std::remove_reference_t<reference>>;
    using pointer = std::conditional_t<std::is_reference_v<reference>, const value_type*, Optional<value_type>>;
    using difference_type = ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;

    Iterator() = default;
    Iterator(const View& view, size_t at) : view_(view), at_(static_cast<ptrdiff_t>(at)) {}

    TCB_INLINE reference operator*() const { return (*this)[0]; }
    TCB_INLINE reference operator[](ptrdiff_t steps) const { return view_[static_cast<size_t>(at_ + steps)]; }
    TCB_INLINE pointer operator->() const {
        static_assert(!gives_records<View>, "tcb: this record is a temporary copy; write (*iterator).member");
        if constexpr (std::is_reference_v<reference>) return &**this;
        else return **this;
    }

    Iterator& operator+=(ptrdiff_t steps) { return at_ += steps, *this; }
    Iterator& operator-=(ptrdiff_t steps) { return at_ -= steps, *this; }
    Iterator& operator++() { return *this += 1; }
    Iterator& operator--() { return *this -= 1; }
    Iterator operator++(int) { return std::exchange(*this, *this + 1); }
    Iterator operator--(int) { return std::exchange(*this, *this - 1); }

    friend Iterator operator+(Iterator from, ptrdiff_t steps) { return from += steps; }
    friend Iterator operator+(ptrdiff_t steps, Iterator from) { return from += steps; }
    friend Iterator operator-(Iterator from, ptrdiff_t steps) { return from -= steps; }
    friend ptrdiff_t operator-(const Iterator& a, const Iterator& b) { return a.at_ - b.at_; }

    friend bool operator==(const Iterator& a, const Iterator& b) { return a.at_ == b.at_; }
    friend bool operator!=(const Iterator& a, const Iterator& b) { return a.at_ != b.at_; }
    friend bool operator<(const Iterator& a, const Iterator& b) { return a.at_ < b.at_; }
    friend bool operator<=(const Iterator& a, const Iterator& b) { return a.at_ <= b.at_; }
    friend bool operator>(const Iterator& a, const Iterator& b) { return a.at_ > b.at_; }
    friend bool operator>=(const Iterator& a, const Iterator& b) { return a.at_ >= b.at_; }

private:
    View view_{};
    ptrdiff_t at_ = 0;
};

// Makes a range of a view that has size() and operator[].
template <class View> class Indexed {
public:
    auto begin() const { return Iterator<View>{self(), 0}; }
    auto end() const { return Iterator<View>{self(), self().size()}; }
    bool empty() const { return self().size() == 0; }

private:
    const View& self() const { return static_cast<const View&>(*this); }
};

}  // namespace tcb::detail
