// Part of tcb.hpp: keys and row sets, which say what file a table is loaded from and how it is checked.

namespace tcb {

// A game's keys, for `Options::keys`. Only a game that makes one links the ciphers.
class Keys {
public:
    // Copies the keys, each of which is null or has TCB_KEY_SIZE bytes. Encrypted files are decrypted into `buffer`,
    // one at a time, so it must hold the largest. With a MAC key, go on to `use_list`.
    Keys(const uint8_t* cipher_key, const uint8_t* mac_key, void* buffer = nullptr, size_t buffer_size = 0) {
        // After a mistake in the arguments `raw_` stays empty, and every load refuses it.
        tcb_keys_init(TCB_ABI_VERSION, cipher_key, mac_key, buffer, buffer_size, &raw_, nullptr);
    }

    // Two copies would decrypt into the same buffer.
    Keys(const Keys&) = delete;
    Keys& operator=(const Keys&) = delete;

    // Checks the folder's signed-tables.txt, whose bytes must stay while tables are loaded. From then on only the
    // files that it lists are loaded, each under its own name.
    Result<void> use_list(Bytes list) {
        Result<void> result;
        tcb_keys_use_list(&raw_, list.data(), list.size(), &detail::Access::error(result));
        return result;
    }

    // Loads signed files with no list, so that a swapped or an older table passes.
    void without_list() { tcb_keys_without_list(&raw_, nullptr); }

    // The same keys for the functions of tcb.h.
    tcb_keys& raw() { return raw_; }

private:
    tcb_keys raw_{};
};

// The row sets to prefer, best first, such as {"de", "winter"}. It holds a copy of their names.
class RowSets {
public:
    constexpr RowSets() = default;
    RowSets(std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) add(name);
    }

    // Adds one that is liked less than those before it. Loading refuses names of over 120 bytes in all.
    void add(std::string_view name) {
        fits_ = fits_ && name.size() < sizeof names_ - size_;
        if (!fits_) return;
        for (const char letter : name) names_[size_++] = letter;
        names_[size_++] = '\0';
    }

    bool fits() const { return fits_; }

    // The best of `files`, which are named like `Text_de` and end with null, or else `table`.
    const char* choose(const char* table, const char* const* files) const {
        for (size_t at = 0; files && at < size_; at += std::strlen(names_ + at) + 1) {
            for (const char* const* file = files; *file; ++file) {
                if (std::strcmp(*file + std::strlen(table) + 1, names_ + at) == 0) return *file;
            }
        }
        return table;
    }

private:
    char names_[121] = {};
    uint8_t size_ = 0;
    bool fits_ = true;
};

namespace detail {

// Beside a row whose table has row sets stands an overload, which gives the names of their files and then null.
constexpr const char* const* tcb_row_sets(const void*) { return nullptr; }

template <class Row> const char* const* row_sets_of() { return tcb_row_sets(static_cast<const Row*>(nullptr)); }

}  // namespace detail
}  // namespace tcb
