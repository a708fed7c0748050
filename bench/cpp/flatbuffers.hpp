// A game's load with FlatBuffers. The benchmark includes this after flatc's code for the game's schema, describes each
// table below it, and calls the functions at the end from src/game/contenders/flatbuffers.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

struct Bytes {
    const uint8_t* data;
    size_t size;
};

// The rows' numbers, sorted by one key. A file leaves it out if the rows are in that order already.
using Order = flatbuffers::Vector<uint32_t>;

inline size_t allocated_bytes = 0;

template <class T> struct CountingAllocator : std::allocator<T> {
    CountingAllocator() = default;
    template <class Other> CountingAllocator(const CountingAllocator<Other>&) {}
    template <class Other> struct rebind {
        using other = CountingAllocator<Other>;
    };

    T* allocate(size_t count) {
        allocated_bytes += count * sizeof(T);
        return std::allocator<T>::allocate(count);
    }
};

// The ids of a table that others refer to. They are needed only while loading.
class Target {
public:
    template <class Id> void reserve(size_t count) {
        if constexpr (std::is_pointer_v<Id>) strings.reserve(count);
        else numbers.reserve(count);
    }

    [[gnu::noinline]] void add(int32_t id) { numbers.insert(id); }
    [[gnu::noinline]] void add(const flatbuffers::String* id) { strings.insert(id->string_view()); }

    bool has(int32_t id) const { return numbers.contains(id); }
    bool has(std::optional<int32_t> id) const { return !id || has(*id); }

    // A file holds equal strings once, so a repeat has the same address.
    bool has(const flatbuffers::String* id) {
        if (!id || id == last_found) return true;
        if (!strings.contains(id->string_view())) return false;
        last_found = id;
        return true;
    }

private:
    template <class T> using Set = boost::unordered_flat_set<T, boost::hash<T>, std::equal_to<T>, CountingAllocator<T>>;
    Set<int32_t> numbers;
    Set<std::string_view> strings;
    const flatbuffers::String* last_found = nullptr;
};

// How values get to the digests that the benchmark compares. None of this is timed.
using Digest = uint64_t;

struct Feeder {
    void (*absent)(Digest*);
    void (*word)(Digest*, uint64_t);
    void (*text)(Digest*, Bytes);
};

struct Column {
    Digest* digest;
    const Feeder* feeder;

    template <class T> void feed(T number) const {
        static_assert(std::is_arithmetic_v<T>);
        uint64_t bits = 0;
        std::memcpy(&bits, &number, sizeof number);
        feeder->word(digest, bits);
    }

    template <class T> void feed(std::optional<T> number) const { number ? feed(*number) : feeder->absent(digest); }

    void feed(const flatbuffers::String* text) const {
        text ? feeder->text(digest, {text->Data(), text->size()}) : feeder->absent(digest);
    }

    void feed(const Guid* guid) const {
        if (!guid) return feeder->absent(digest);
        uint64_t halves[2];
        std::memcpy(halves, guid, sizeof halves);
        for (const uint64_t half : halves) feed(half);
    }

    template <class T>
    void feed(const flatbuffers::Vector<T>* elements, const flatbuffers::Vector<uint8_t>* present = nullptr) const {
        if (!elements) return feeder->absent(digest);
        feed(elements->size());
        for (uint32_t at = 0; at != elements->size(); ++at) {
            !present || present->Get(at) ? feed(elements->Get(at)) : feeder->absent(digest);
        }
    }
};

struct Columns {
    Digest* digests;
    const Feeder* feeder;

    Column operator[](size_t column) const { return {digests + column, feeder}; }
};

// `flatten` inlines flatc's code as a small program would have it, however many tables there are.
template <class Described> struct Functions {
    using File = typename Described::File;

    static const File& root(Bytes file) { return *flatbuffers::GetRoot<File>(file.data); }

    [[gnu::flatten]] static bool verify(Bytes file) {
        flatbuffers::Verifier::Options options;
        options.max_tables = UINT32_MAX;
        if (!flatbuffers::Verifier{file.data, file.size, options}.VerifyBuffer<File>(nullptr)) return false;
        // A lookup follows these numbers, and the verifier does not know that they are rows.
        const uint32_t rows = root(file).rows()->size();
        for (const Order* order : Described::orders(root(file))) {
            if (order && (order->size() != rows || !all_below(*order, rows))) return false;
        }
        return true;
    }

    static void collect_ids(Bytes file, Target& target) {
        if constexpr (Described::is_target) {
            const auto& rows = *root(file).rows();
            target.reserve<decltype(Described::id(*rows[0]))>(rows.size());
            for (const auto* row : rows) target.add(Described::id(*row));
        }
    }

    [[gnu::flatten]] static bool check_references(Bytes file, Target* targets) {
        for (const auto* row : *root(file).rows()) {
            if (!Described::is_sound(*row, targets)) return false;
        }
        return true;
    }

    [[gnu::cold]] static void read(Bytes file, const Columns& columns) {
        for (const auto* row : *root(file).rows()) Described::read(*row, columns);
    }

    static const Order* order(Bytes file, size_t key) { return Described::orders(root(file))[key]; }

    static bool all_below(const Order& numbers, uint32_t limit) {
        return std::all_of(numbers.data(), numbers.data() + numbers.size(), [=](uint32_t number) { return number < limit; });
    }
};

struct Table {
    bool (*verify)(Bytes);
    void (*collect_ids)(Bytes, Target&);
    bool (*check_references)(Bytes, Target*);
    void (*read)(Bytes, const Columns&);
    const Order* (*order)(Bytes, size_t);
};

template <class Described> constexpr Table describe() {
    using Of = Functions<Described>;
    return {Of::verify, Of::collect_ids, Of::check_references, Of::read, Of::order};
}

extern const std::vector<Table> tables;

enum Outcome : int { loaded, dangling, malformed };

#pragma GCC visibility push(default)
extern "C" {

Outcome game_load(const Bytes* files, size_t* heap_bytes) {
    allocated_bytes = 0;
    std::vector<Target> targets(tables.size());
    for (size_t number = 0; number != tables.size(); ++number) {
        if (!tables[number].verify(files[number])) return malformed;
        tables[number].collect_ids(files[number], targets[number]);
    }
    for (size_t number = 0; number != tables.size(); ++number) {
        if (!tables[number].check_references(files[number], targets.data())) return dangling;
    }
    *heap_bytes = allocated_bytes;
    return loaded;
}

void game_read(size_t table, Bytes file, Digest* digests, const Feeder* feeder) {
    tables[table].read(file, {digests, feeder});
}

uint32_t game_row_at(size_t table, Bytes file, size_t key, uint32_t place) {
    const Order* order = tables[table].order(file, key);
    return order ? order->Get(place) : place;
}

}
#pragma GCC visibility pop
