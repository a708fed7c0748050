// Part of tcb.hpp: from a key's value to its group of rows. It mirrors bitmap.rs, pages.rs, buckets.rs and hash.rs
// in tcb-core/src/image.

namespace tcb::detail {

inline constexpr uint32_t no_group = UINT32_MAX;

// On x86 without the instruction, the builtin would be a call.
TCB_INLINE uint32_t count_ones(uint32_t bits) {
#if defined(__GNUC__) && (defined(__POPCNT__) || defined(__aarch64__) || defined(__wasm__))
    return static_cast<uint32_t>(__builtin_popcount(bits));
#else
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return ((bits + (bits >> 4)) & 0x0F0F0F0Fu) * 0x01010101u >> 24;
#endif
}

// The first byte whose top bit is set. There is one, and no other bits are.
TCB_INLINE uint32_t first_marked(uint64_t marks) {
#ifdef __GNUC__
    return static_cast<uint32_t>(__builtin_ctzll(marks)) / 8;
#else
    return static_cast<uint32_t>(((marks & (0 - marks)) >> 7) * 0x0001020304050607u >> 56);
#endif
}

// With a counting finder or a bitmap, the number of smaller values.
TCB_INLINE uint32_t rank(Image image, const KeyRecord& key, int64_t value) {
    uint64_t offset = static_cast<uint64_t>(value) - static_cast<uint64_t>(key.first);
    const char* bitmap = image.bytes + key.finder_at;
    if (key.finder == Finder::paged) {
        const uint64_t number = offset >> key.page_shift;
        if (number >= key.span) return no_group;
        const char* const page = bitmap + number * 8;
        const uint32_t distance = static_cast<uint32_t>(offset - (number << key.page_shift)) - read_at<uint32_t>(page);
        const uint32_t first_bit = read_at<uint32_t>(page + 4);
        if (distance >= read_at<uint32_t>(page + 12) - first_bit) return no_group;
        offset = first_bit + distance;
        bitmap += size_t{key.span} * 8 + 8;
    } else {
        if (offset >= key.span) return no_group;
        if (key.finder == Finder::counting) return static_cast<uint32_t>(offset);
    }
    const char* const cell = bitmap + offset / 32 * 8;
    // The value's own bit goes to the top, and those of greater values are dropped.
    const uint32_t bits = read_at<uint32_t>(cell) << (31 - offset % 32);
    return bits >> 31 ? read_at<uint32_t>(cell + 4) + count_ones(bits) - 1 : no_group;
}

// Adds a part of a key to a hash, which starts at 0.
TCB_INLINE uint64_t hash_with(uint64_t hash, int64_t word) {
    return ((hash << 29 | hash >> 35) ^ static_cast<uint64_t>(word)) * 0x9E3779B97F4A7C15u;
}

TCB_INLINE uint64_t hash_with(uint64_t hash, std::string_view text) {
    constexpr size_t hashed_bytes = 1024;
    const char* const bytes = text.data();
    const size_t size = text.size() < hashed_bytes ? text.size() : hashed_bytes;
    uint64_t last = 0;
    if (size >= 8) {
        size_t at = 0;
        for (; at + 8 < size; at += 8) hash = hash_with(hash, static_cast<int64_t>(little_endian_at<uint64_t>(bytes + at)));
        last = little_endian_at<uint64_t>(bytes + size - 8) >> 8 * (at + 8 - size);
    } else if (size >= 4) {
        last = little_endian_at<uint32_t>(bytes) | uint64_t{little_endian_at<uint32_t>(bytes + size - 4)} << 8 * (size - 4);
    } else {
        for (size_t at = size; at-- != 0;) last = last << 8 | static_cast<unsigned char>(bytes[at]);
    }
    return hash_with(hash_with(hash, static_cast<int64_t>(last)), static_cast<int64_t>(text.size()));
}

// With a hashed finder, the group of the key for which `is_key(row)`.
//
//     bucket:  | 8 marks, a byte each | 8 rows, as numbers |      a mark is 0, or 0x80 and seven bits of the hash
template <class IsKey> TCB_INLINE uint32_t probe(Image image, const KeyRecord& key, uint64_t hash, const IsKey& is_key) {
    constexpr uint64_t low_bits = 0x0101010101010101u, high_bits = low_bits << 7;
    constexpr int most_probes = 24;
    uint32_t pick = static_cast<uint32_t>(hash >> 32);
    const uint64_t wanted = ((pick & 0x7F) | 0x80) * low_bits;
    const uint32_t width = key.witness_width;
    for (int probes = 0; probes != most_probes; ++probes) {
        const auto first_slot = static_cast<uint32_t>(uint64_t{pick} * key.span >> 32) * 8;
        const char* const bucket = image.bytes + key.finder_at + first_slot * (1 + width);
        const uint64_t marks = little_endian_at<uint64_t>(bucket), differences = marks ^ wanted;
        // Subtracting borrows from each byte that equals the mark. A neighbour may show too, and is then compared.
        for (uint64_t alike = (differences - low_bits) & ~differences & high_bits; alike != 0; alike &= alike - 1) {
            const uint32_t within = first_marked(alike), row = number_at(bucket + 8 + within * width, width);
            if (is_key(row)) return key.starts == 0 ? row : first_slot + within;
        }
        if ((~marks & high_bits) != 0) break;
        pick = ((pick ^ pick >> 15) + 1) * 0x9E3779B1u;
    }
    return no_group;
}

}  // namespace tcb::detail
