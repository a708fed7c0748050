// Prints each cell of any tables on a line, as column JSON spells it. The test writes the loops.
#include "tables.hpp"

#include "files.h"

static void put(bool value) { printf(value ? "true" : "false"); }
static void put(float value) { printf("\"0x%08x\"", tcb::detail::read_at<unsigned>(&value)); }
static void put(double value) { printf("\"0x%016llx\"", tcb::detail::read_at<unsigned long long>(&value)); }

static void put(tcb::Str text) {
    putchar('"');
    for (const char c : text) printf(c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ' ? "\\u%04x" : "%c", c);
    putchar('"');
}

static void put(tcb::Uuid uuid) {
    putchar('"');
    for (const int at : {3, 2, 1, 0, -1, 5, 4, -1, 7, 6, -1, 8, 9, -1, 10, 11, 12, 13, 14, 15}) {
        at < 0 ? putchar('-') : printf("%02x", uuid.bytes[at]);
    }
    putchar('"');
}

template <class T> static void put(const tcb::Optional<T>& value);

#define ARRAY(range, value)                                                        \
    {                                                                              \
        const char* before = "";                                                   \
        putchar('[');                                                              \
        for (const auto& each : range) printf("%s", before), put(value), before = ","; \
        putchar(']');                                                              \
    }

template <class T> static void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) printf("%lld", static_cast<long long>(value));
    else ARRAY(value, each)
}

template <class T> static void put(const tcb::Optional<T>& value) { value ? put(*value) : void(printf("null")); }

#define CELL(member) put(member), putchar('\n')
#define LIST_CELL(list, member) ARRAY(list, each.member) putchar('\n')

int main() {
    alignas(16) static std::byte memory[1 << 20];
    tcb::Arena arena{memory};
    static const auto loaded = tcb::load_all<game::Tables>(Folder{"tables"}, arena);
    if (!loaded) return puts(loaded.error().message());
    const game::Tables& tables = *loaded;
#include "printing.inc"
}
