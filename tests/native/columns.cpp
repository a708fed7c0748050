// The column API gives the known digests in batches, runs and codes, and refuses what it must.
#include <filesystem>

#include "digests.hpp"

namespace {

enum class Way { batches, runs, codes };

// Hands out a stream one item at a time, from batches of an awkward size. Sets `status` at the first failure.
template <class T> class Batches {
public:
    using Read = tcb_status (*)(tcb_column*, uint32_t, void*, size_t, size_t*, tcb_error*);

    Batches(tcb_column& column, Read read, uint32_t which, tcb_error& error)
        : column_(column), read_(read), which_(which), error_(error) {}

    T next() {
        if (at_ == count_ && error_.status == TCB_OK) {
            at_ = 0;
            if (read_(&column_, which_, items_, std::size(items_), &count_, &error_) == TCB_OK) EXPECT(count_ > 0);
        }
        return error_.status == TCB_OK ? items_[read_ == runs ? (++at_, 0) : at_++] : T{};
    }

    static tcb_status values(tcb_column* column, uint32_t type, void* out, size_t room, size_t* count, tcb_error* error) {
        return tcb_column_read(column, static_cast<tcb_type>(type), out, room, count, error);
    }
    static tcb_status runs(tcb_column* column, uint32_t type, void* out, size_t, size_t* count, tcb_error* error) {
        return tcb_column_read_run(column, static_cast<tcb_type>(type), out, count, error);
    }

private:
    tcb_column& column_;
    Read read_;
    uint32_t which_;
    tcb_error& error_;
    size_t at_ = 0, count_ = 0;
    T items_[37];
};

// The digest of one column, unless `error` is set.
uint64_t digest(const tcb_file& file, uint32_t index, Way way, tcb_strings strings, tcb_error& error) {
    tcb_file_info table;
    tcb_column_info info;
    tcb_column column;
    tcb_column_needs needs;
    EXPECT(tcb_file_describe(&file, &table, nullptr) == TCB_OK);
    if (tcb_file_describe_column(&file, index, &info, &error)) return 0;

    Bytes scratch;
    auto open = [&] {
        NoAllocations none;
        return tcb_column_open(&file, info.tag, strings, scratch.data(), scratch.size(), &column, &needs, &error);
    };
    if (open() == TCB_ERROR_SCRATCH_TOO_SMALL) {
        scratch = Bytes(static_cast<size_t>(error.expected));
        error = {};
        open();
    }
    if (error.status) return 0;
    Bytes text(needs.text);
    scratch = Bytes(needs.scratch);

    NoAllocations none;
    if (tcb_column_expand(&column, text.data(), text.size(), scratch.data(), scratch.size(), &error)) return 0;
    Batches<bool> present(column, tcb_column_read_shape, TCB_STREAM_PRESENCE, error);
    Batches<bool> filled(column, tcb_column_read_shape, TCB_STREAM_ELEMENT_PRESENCE, error);
    Batches<uint32_t> lengths(column, tcb_column_read_shape, TCB_STREAM_LENGTHS, error);

    auto walk = [&](auto next_value) {
        Digest sum;
        size_t values = 0;
        for (uint32_t row = 0; row < table.rows && !error.status; ++row) {
            const bool shown = !(info.shape & TCB_OPTIONAL) || sum.flag(present.next());
            const uint32_t length = info.shape & TCB_ARRAY ? lengths.next() : 1;
            if (shown && info.shape & TCB_ARRAY) sum.length(length);
            for (uint32_t element = 0; element < length; ++element, ++values) {
                const auto value = next_value();
                const bool there = !(info.shape & TCB_HOLES) || filled.next();
                if (shown && (!(info.shape & TCB_HOLES) || sum.flag(there))) sum.value(value);
            }
        }
        EXPECT(error.status || values == needs.values);
        return sum.state;
    };
    if (info.value_type == TCB_TYPE_STR && way != Way::batches) {
        using Codes = Batches<uint32_t>;
        Codes codes(column, way == Way::runs ? Codes::runs : Codes::values, TCB_TYPE_CODE32, error);
        return walk([&] {
            tcb_str string{};
            const uint32_t code = codes.next();
            EXPECT(error.status || tcb_column_string(&column, code, &string, nullptr) == TCB_OK);
            EXPECT(error.status || strings != TCB_STRINGS_COPIED || string.data[string.size] == 0);
            return string;
        });
    }
    return with_type(info.value_type, [&](auto zero) {
        using Values = Batches<decltype(zero)>;
        Values values(column, way == Way::runs ? Values::runs : Values::values, info.value_type, error);
        return walk([&] { return values.next(); });
    });
}

uint32_t columns(const tcb_file& file) {
    tcb_file_info info;
    EXPECT(tcb_file_describe(&file, &info, nullptr) == TCB_OK);
    return info.columns;
}

void digests_hold(const Sample& sample) {
    tcb_options portable{};
    portable.portable = 1;
    const tcb_file fast = open_file(sample.bytes), plain = open_file(sample.bytes, &portable);
    EXPECT(columns(fast) == sample.digests.size());
    for (uint32_t index = 0; index < columns(fast); ++index) {
        tcb_column_info info;
        tcb_error error{};
        EXPECT(tcb_file_describe_column(&fast, index, &info, nullptr) == TCB_OK);
        const uint64_t expected = sample.digests.at(info.tag);
        EXPECT(digest(fast, index, Way::batches, TCB_STRINGS_STREAMED, error) == expected);
        EXPECT(digest(fast, index, Way::runs, TCB_STRINGS_BORROWED, error) == expected);
        EXPECT(digest(plain, index, Way::codes, TCB_STRINGS_COPIED, error) == expected);
    }
}

void bad_files_are_refused() {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator("testdata/refused")) {
        if (entry.path().extension() != ".tcb") continue;
        const Bytes bytes = read_file(entry.path());
        const std::string name = entry.path().filename();
        tcb_file file;
        tcb_error error{};
        if (tcb_file_open(TCB_ABI_VERSION, bytes.data(), bytes.size(), nullptr, &file, &error) == TCB_OK) {
            EXPECT(name.find("open-") != 0);
            for (uint32_t index = 0; index < columns(file) && !error.status; ++index) {
                digest(file, index, Way::batches, TCB_STRINGS_COPIED, error);
            }
            EXPECT(error.tag != 0);
        } else {
            EXPECT(name.find("column-") != 0);
        }
        EXPECT(error.status >= TCB_ERROR_TRUNCATED && error.status <= TCB_ERROR_TEXT_LIMIT);
        EXPECT((name.find("limit-") == 0) == (error.status >= TCB_ERROR_ROW_LIMIT));
        ++files;
    }
    EXPECT(files == 79);
}

Bytes key(const char* path) {
    const Bytes hex = read_file(path);
    Bytes bytes(TCB_KEY_SIZE);
    for (size_t at = 0; at < bytes.size(); ++at) {
        bytes[at] = static_cast<unsigned char>(std::stoi(std::string(&hex[2 * at], &hex[2 * at + 2]), nullptr, 16));
    }
    return bytes;
}

void sealed_files_open_with_their_keys() {
    const Bytes cipher = key("testdata/sealed/key.hex"), mac = key("testdata/sealed/mac-key.hex");
    const Bytes plain = read_file("testdata/sealed/plain.tcb"), sealed = read_file("testdata/sealed/both.tcb");
    Bytes bytes = sealed;
    NoAllocations none;
    auto unseal = [&](const uint8_t* cipher_key, const uint8_t* mac_key) {
        return tcb_unseal(bytes.data(), bytes.size(), cipher_key, mac_key, nullptr);
    };
    EXPECT(tcb_authenticate(bytes.data(), bytes.size(), mac.data(), nullptr) == TCB_OK);
    EXPECT(tcb_authenticate(plain.data(), plain.size(), mac.data(), nullptr) == TCB_ERROR_UNSIGNED);
    EXPECT(tcb_authenticate(bytes.data(), bytes.size(), nullptr, nullptr) == TCB_ERROR_NULL_ARGUMENT);
    EXPECT(unseal(nullptr, mac.data()) == TCB_ERROR_MISSING_KEY);
    EXPECT(unseal(mac.data(), nullptr) == TCB_ERROR_WRONG_KEY);
    EXPECT(unseal(cipher.data(), cipher.data()) == TCB_ERROR_BAD_MAC);
    EXPECT(unseal(bytes.data() + 1, nullptr) == TCB_ERROR_OVERLAPPING_ARGUMENT);
    EXPECT(bytes == sealed);
    EXPECT(unseal(cipher.data(), mac.data()) == TCB_OK);
    EXPECT(bytes == plain);
}

}  // namespace

int main(int count, char** folders) {
    for_each_sample(count, folders, digests_hold);
    bad_files_are_refused();
    sealed_files_open_with_their_keys();
}
