// Reads tables whose names are awkward, and whose fields have every type and shape.
#include <errno.h>

#include "tables.hpp"

#include "files.h"

using namespace game;

int main() {
    static std::byte memory[1 << 20];
    tcb::Arena arena{memory};
    const auto tables = tcb::load_all<Tables>(Folder{"tables"}, arena);
    assert(tables);
    const auto item = tables->aitem_by_class(7);
    assert(item->type == Option::Bul && has(item->n2nd, Class::OnFire2) && item->say_hi);
    assert(label(Option{4}) == "${notice} ## {% raw %}\n% end");
    assert(tables->every[0].f90->size() == 2 && *(*tables->every[0].f90)[1] == Option::Null);
    assert(tables->aitem_by_self(item->self) && tables->aitem_by_type_and_ireum(item->type, item->ireum).size() == 1);
    assert(!tables->tables_by_row("") && !tables->tables_by_size({}) && !tables->tables_by_min({}));
    assert(!tables->tables_by_get_and_index(0, {}) && tables->load_by_tables_and_found_and_arena_and_key(0, 0, "", 0).empty());
    assert(!tables->tcb_of_tables(size_t{0}, 0) && !tables->linux_of_tables(size_t{0}, 0) && !tables->tables_of_load(size_t{0}));
    printf("%s %d %d %d %s\n", item->ireum.c_str(), item->max_hp, item->max_hp_2, static_cast<int>(item->part.deep.int_),
           label(item->type).data());
}
