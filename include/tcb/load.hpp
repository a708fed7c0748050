// Part of tcb.hpp: arenas, and loading into them at once or over frames.

namespace tcb {

// A file's bytes: an address and a size, or any array or container of bytes. It does not own them.
class Bytes {
public:
    constexpr Bytes() = default;
    constexpr Bytes(const void* data, size_t size) : data_(data), size_(size) {}
    template <class Range, class = std::enable_if_t<sizeof(*std::data(std::declval<const Range&>())) == 1>>
    constexpr Bytes(const Range& bytes) : data_(std::data(bytes)), size_(std::size(bytes)) {}

    constexpr const void* data() const { return data_; }
    constexpr size_t size() const { return size_; }

private:
    const void* data_ = nullptr;
    size_t size_ = 0;
};

// Memory that tables are loaded into, one after another. Nothing in it is ever freed or destroyed.
// Align it to 16, or up to 15 bytes at each end go unused.
class Arena {
public:
    constexpr Arena(void* memory, size_t size) : raw_{memory, size, 0, 0} {}
    template <class Range, class = std::enable_if_t<sizeof(*std::data(std::declval<Range&>())) == 1>>
    constexpr explicit Arena(Range& byte_range) : Arena(std::data(byte_range), std::size(byte_range)) {}

    // Two copies would hand out the same bytes.
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    size_t capacity() const { return raw_.size; }
    size_t used() const { return raw_.used; }

    // A point to rewind to.
    size_t mark() const { return raw_.used; }

    // Ends the tables and links that were made since the mark, or all of them.
    void rewind(size_t mark = 0) {
        if (mark < raw_.used) raw_.used = mark;
    }

    // For reloading: load into a spare arena, swap the two on success, and rewind the spare.
    friend void swap(Arena& a, Arena& b) { std::swap(a.raw_, b.raw_); }

    // The same arena for the functions of tcb.h.
    tcb_arena& raw() { return raw_; }

private:
    tcb_arena raw_;
};

// `resident` is what the loaded table holds, and `peak` the free bytes that loading needs.
using Measurement = tcb_measurement;

struct Options {
    // Limits on what a file may claim, and the choice of kernels. Zeroes are the defaults.
    tcb_options file{};
    // Leaves RAW and DICT strings in the file, with no NUL, so its bytes must outlive the table.
    bool borrow_strings = false;
    // What `measure` found for this one table, to be reused. It is copied, and a set of tables ignores it.
    const Measurement* measured = nullptr;
};

namespace detail {

// Whether the bytes of a `T` are still there once the expression that gave it has ended.
template <class T> inline constexpr bool is_lent = std::is_lvalue_reference_v<T> || std::is_trivially_destructible_v<T>;

// Opens the file and calls one of the functions of tcb.h that measure, load or begin to.
template <class Row, Layout L, class Call, class Out>
tcb_status request(Call call, Bytes bytes, Arena& arena, const Options& options, Out& out, Error& error) {
    tcb_file file;
    if (tcb_file_open(TCB_ABI_VERSION, bytes.data(), bytes.size(), &options.file, &file, &error) != TCB_OK) {
        error.table = schema<Row>.name;
        return error.status;
    }
    const tcb_strings strings = options.borrow_strings ? TCB_STRINGS_BORROWED : TCB_STRINGS_COPIED;
    const tcb_load_options how{sizeof how, static_cast<tcb_layout>(L), strings, options.measured};
    return call(&file, &schema<Row>, &how, &arena.raw(), &out, &error);
}

// The function for a layout. The other is not mentioned, so it is not linked.
template <Layout L, auto Expanded, auto Compact> inline constexpr auto for_layout = L == Layout::compact ? Compact : Expanded;

}  // namespace detail

// Finds the exact bytes that `load` will take. An arena that can load the table is always enough `scratch`.
template <class Row, Layout L = Layout::rows>
Result<Measurement> measure(Bytes file, Arena& scratch, const Options& options = {}) {
    using detail::Access;
    constexpr auto call = detail::for_layout<L, tcb_measure, tcb_measure_compact>;
    Result<Measurement> result;
    detail::request<Row, L>(call, file, scratch, options, Access::value(result), Access::error(result));
    return result;
}

// Loads a table and indexes its keys. The file is not needed afterwards. After an error the arena is as it was.
template <class Row, Layout L = Layout::rows>
Result<Table<Row, L>> load(Bytes file, Arena& arena, const Options& options = {}) {
    using detail::Access;
    constexpr auto call = detail::for_layout<L, tcb_load, tcb_load_compact>;
    Result<Table<Row, L>> result;
    auto& table = Access::value(result);
    if (detail::request<Row, L>(call, file, arena, options, Access::raw(table), Access::error(result)) == TCB_OK) {
        Access::open_indexes(table);
    }
    return result;
}

// Looks up every value of a member of `from` in key number K of `to`, a key of one field.
template <size_t K = 0, class Row, Layout L, class To, class... Path>
Result<Links> link(const Table<Row, L>& from, const To& to, Arena& arena, Path... path) {
    using detail::Access;
    Result<Links> result;
    tcb_linker linker;
    const size_t field = detail::field_number<Row>(path...);
    if (tcb_link_begin(&from.raw(), field, &Access::index<K>(to), &arena.raw(), &linker, &Access::error(result)) == TCB_OK) {
        tcb_link_step(&linker, &arena.raw(), SIZE_MAX, &Access::raw(Access::value(result)), &Access::error(result));
    }
    return result;
}

// Loads over frames: one Table, or a set of tables with their links. A set is a struct that lists its stages:
//
//     template <class Stages> void list(Stages& stages) {
//         stages.table(items);
//         stages.link(upgrades, items, items, tcb::key<0>, &Item::upgrade);
//     }
//
// `Files` is Bytes for one table. For a set it is called as `files(table_name)` when a table's turn comes, and
// returns Bytes that stay valid until the next call, or with `borrow_strings` for as long as the set.
//
// The arena must outlive the loader. A load that fails, or is destroyed before it is done, leaves the arena as it
// was. The exception is any other use of the arena meanwhile: the load then fails, and rewinding is up to you.
template <class Set, class Files = Bytes> class Loader {
public:
    Loader(Files files, Arena& arena, const Options& options = {})
        : files_(std::forward<Files>(files)), arena_(arena), options_(options), start_(arena.mark()), left_(arena.raw()) {
        error().status = TCB_PENDING;
        const bool reuses = options.measured && !std::is_invocable_v<Files&, const char*>;
        options_.measured = reuses ? &(measured_ = *options.measured) : nullptr;
    }
    // The bytes are read by later steps, so they cannot be those of a temporary container.
    template <class Owner, class = std::enable_if_t<std::is_same_v<Files, Bytes> && !detail::is_lent<Owner>>>
    Loader(Owner&& temporary, Arena& arena, const Options& options = {}) = delete;
    Loader(const Loader&) = delete;
    Loader& operator=(const Loader&) = delete;
    ~Loader() {
        if (error().status == TCB_PENDING && undisturbed()) arena_.rewind(start_);
    }

    // Does about `budget` units of work, where a unit is a value or a few bytes of text, but stops at the end
    // of a stage. Returns whether the load is over, for better or worse.
    bool step(size_t budget) {
        if (error().status != TCB_PENDING) return true;
        if (undisturbed()) {
            Stages stages{*this, budget};
            detail::Access::value(result_).list(stages);
            if (stages.status > TCB_OK) arena_.rewind(start_);
            if (stages.status == TCB_OK) ++stage_, begun_ = false;
            if (stages.status == TCB_OK && stage_ >= stages.count) error().status = TCB_OK;
            left_ = arena_.raw();
        } else {
            error().status = TCB_ERROR_MISUSE;
        }
        if (error().status > TCB_OK) detail::Access::value(result_) = Set{};
        return error().status != TCB_PENDING;
    }

    // Does whatever work is left.
    Result<Set> finish() {
        while (!step(SIZE_MAX)) {}
        return result_;
    }

private:
    // Passes over the set's stages, and works on the one whose turn it is.
    class Stages {
    public:
        Loader& loader;
        size_t budget;
        size_t count = 0;
        tcb_status status = TCB_OK;

        template <class Row, Layout L> void table(Table<Row, L>& into) {
            if (count++ != loader.stage_) return;
            if (!std::exchange(loader.begun_, true)) {
                const Bytes file = loader.read(schema<Row>.name);
                status = detail::request<Row, L>(tcb_load_begin, file, loader.arena_, loader.options_, loader.table_, loader.error());
                if (status != TCB_OK) return;
            }
            constexpr auto call = detail::for_layout<L, tcb_load_step, tcb_load_step_compact>;
            status = call(&loader.table_, &loader.arena_.raw(), budget, &detail::Access::raw(into), &loader.error());
            if (status == TCB_OK) detail::Access::open_indexes(into);
        }

        template <class Row, Layout L, class To, size_t K, class... Path>
        void link(Links& into, const Table<Row, L>& from, const To& to, std::integral_constant<size_t, K>, Path... path) {
            if (count++ != loader.stage_) return;
            tcb_arena* const arena = &loader.arena_.raw();
            if (!std::exchange(loader.begun_, true)) {
                const size_t field = detail::field_number<Row>(path...);
                status = tcb_link_begin(&from.raw(), field, &detail::Access::index<K>(to), arena, &loader.links_, &loader.error());
                if (status != TCB_OK) return;
            }
            status = tcb_link_step(&loader.links_, arena, budget, &detail::Access::raw(into), &loader.error());
        }
    };

    Error& error() { return detail::Access::error(result_); }

    bool undisturbed() const {
        const tcb_arena& now = arena_.raw();
        return now.memory == left_.memory && now.used == left_.used && now.turn == left_.turn;
    }

    Bytes read([[maybe_unused]] const char* table) {
        if constexpr (std::is_invocable_v<Files&, const char*>) {
            static_assert(detail::is_lent<decltype(files_(table))>,
                          "tcb: keep the file's buffer yourself, and return a reference to it or tcb::Bytes");
            return files_(table);
        } else {
            return files_;
        }
    }

    Files files_;
    Arena& arena_;
    Options options_;
    Measurement measured_{};
    size_t start_;
    // The arena as the last step left it.
    tcb_arena left_;
    size_t stage_ = 0;
    bool begun_ = false;
    union {
        tcb_loader table_;
        tcb_linker links_;
    };
    Result<Set> result_;
};

// Names the key that a stage links to.
template <size_t K> inline constexpr std::integral_constant<size_t, K> key{};

// Loads a set of tables and their links in one call; see Loader.
template <class Set, class Files> Result<Set> load_all(Files&& files, Arena& arena, const Options& options = {}) {
    return Loader<Set, Files&>{files, arena, options}.finish();
}

}  // namespace tcb
