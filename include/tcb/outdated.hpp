// Part of tcb.hpp: turns code that was generated for an earlier release into one error, rather than pages of them.

namespace tcb {
namespace detail {

template <class Never> struct Outdated {
    static_assert(!std::is_void_v<Never>, "this code is too old for tcb.hpp, so run `tcb gen` again, or see CHANGELOG.md");

    size_t get(size_t row, size_t element = 0) const;
};

struct OutdatedStages {
    template <class... Arguments> void link(Outdated<void>&, const Arguments&...) {}
};

}  // namespace detail

using Links = detail::Outdated<void>;

}  // namespace tcb
