// Loads any tables in exactly their budget, and compiles the reading of their rows.
#include "budget.hpp"
#include "tables.hpp"

#include "files.h"

int main() {
    alignas(16) static std::byte memory[TABLES_BUDGET];
    tcb::Arena short_of_a_byte{memory, sizeof memory - 1}, arena{memory};
    assert(!tcb::load_all<game::Tables>(Folder{"tables"}, short_of_a_byte));
    const auto tables = tcb::load_all<game::Tables>(Folder{"tables"}, arena);
    assert(tables && arena.used() == TABLES_RESIDENT_BYTES);

    const auto every = tables->every[0];
#define HAS_ONE_VALUE(n)                                                                                       \
    assert(tcb::detail::key_part(every.list##n[0].a) == tcb::detail::key_part(every.later##n));                \
    assert(tcb::detail::key_part(*every.list##n[0].b) == tcb::detail::key_part(every.later##n));               \
    assert(every.set##n.contains(every.map##n[0].key) && *every.map##n.find(every.set##n[0]))
    HAS_ONE_VALUE(1); HAS_ONE_VALUE(2); HAS_ONE_VALUE(3); HAS_ONE_VALUE(4); HAS_ONE_VALUE(5); HAS_ONE_VALUE(6);
    HAS_ONE_VALUE(7); HAS_ONE_VALUE(8); HAS_ONE_VALUE(9); HAS_ONE_VALUE(10); HAS_ONE_VALUE(11);

    const auto options = tables->options[0];
    assert(tables->at_of(options.table[0]).size() == 1 && !tables->row_of(options.table[0]));
    assert(tables->key_of(options.out[0]).size() == 1 && options.table[0].as<game::Unknown>());
    printf("%zu rows\n", tables->every.size());
}
