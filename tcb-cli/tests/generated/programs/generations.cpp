// Reads each generation's data with the other's code.
#include "after.hpp"
#include "before.hpp"

#include "files.h"

static std::byte memory[1 << 16];
static tcb::Arena arena{memory};

template <class Row> static void show(tcb::Bytes file) {
    const auto table = tcb::load<Row>(file, arena);
    if (table) printf("%g\n", static_cast<double>((*table)[0].amount));
    else puts(table.error().message());
}

int main() {
    const Folder older{"before"}, newer{"after"};

    const before::Item* was = tcb::load<before::Item>(newer("Item"), arena)->find(1);
    printf("%s %d %d\n", was->name.c_str(), was->price, was->removed);
    show<before::Widened>(newer("Widened"));
    show<before::Narrowed>(newer("Narrowed"));

    const after::Item* is = tcb::load<after::Item>(older("Item"), arena)->find(1);
    printf("%s %d %d\n", is->title.c_str(), is->price, static_cast<int>(is->added));
    show<after::Widened>(older("Widened"));
    show<after::Narrowed>(older("Narrowed"));
}
