// Reads tables whose names are awkward, and whose fields have every type and shape.
#include <errno.h>

#include "tables.h"

#include "files.h"

int main(void) {
    static char memory[1 << 20];
    static game_tables tables;
    tcb_arena arena = {memory, sizeof memory, 0, 0};
    assert(game_load(&tables, read_from, "tables", &arena, NULL) == TCB_OK);
    game_aitem_row item;
    assert(game_aitem_get(&tables.aitem, game_aitem_find_by_class(&tables.aitem, 7), &item));
    assert(item.type == GAME_OPTION_BUL && item.n2nd == GAME_CLASS_ON_FIRE_2 && item.say_hi);
    assert(strcmp(game_option_label(4), "${notice} ## {% raw %}\n% end") == 0);
    game_every_row every;
    assert(game_every_get(&tables.every, 0, &every) && every.f90.present && every.f82.value == GAME_OPTION_NULL);
    assert(every.f17[1] == 1 && every.f18.present && every.f20.value[1].present && every.f20.value[1].value == 1);
    printf("%s %d %d %d %s\n", item.ireum.data, item.max_hp, item.max_hp_2, (int)item.part.deep.int_,
           game_option_label(item.type));
    return 0;
}
