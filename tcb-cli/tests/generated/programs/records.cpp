// Follows references from records, wherever those lie. It is the same source in every layout.
#include "tables.hpp"

#include "files.h"

using namespace game;

template <class Found> static void print(const Found& item) { printf(" %d", item ? item->id : -1); }

int main() {
    alignas(16) static std::byte memory[1 << 16];
    tcb::Arena arena{memory};
    Tables tables = *tcb::load_all<Tables>(Folder{"tables"}, arena);
    const auto boxed = tables.new_[0], wrapped = tables.new_[1];
    const auto box = boxed.case_.as_case<Box>();
    assert(box && box->Size[1] == 2 && boxed.case_.as && !wrapped.case_.as_case<Box>());

    printf("box"), print(tables.item_of(box)), print(tables.item_of(boxed.case_)), print(tables.item_of(wrapped.case_));
    printf("\ninner"), print(tables.inner_prize_of(wrapped.case_)), print(tables.inner_prize_of(boxed.case_));
    printf("\nnote"), print(tables.about_of(boxed.notes[0]));
    printf("\ngifts"), print(tables.prize_of(boxed.gifts[0])), print(tables.prize_of(boxed.gifts[1]));

    tables.old = *tcb::load_all<decltype(tables.old)>(Folder{"earlier"}, arena);
    const auto old = tables.old[0];
    printf("\nold"), print(tables.prize_of(old.gifts[0])), print(tables.gifts_prize_of(old, 0));
    printf("\nnew"), print(tables.gifts_prize_of(boxed, 0)), print(tables.prize_of(boxed.gifts[1]));
}
