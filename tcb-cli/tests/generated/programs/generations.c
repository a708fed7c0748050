// Reads each generation's data with the other's code.
#include "after.h"
#include "before.h"

#include "files.h"

static char memory[1 << 16];
static tcb_arena arena = {memory, sizeof memory, 0, 0};

// Loads `folder/name.tcb` as a table of `type`, and prints the rest with its first row as `row`, or the error.
#define SHOW(type, folder, name, ...)                                      \
    do {                                                                   \
        size_t size = 0;                                                   \
        const void *bytes = read_table(folder, name, &size);               \
        type##_table table;                                                \
        tcb_error error;                                                   \
        char message[TCB_MESSAGE_CAPACITY];                                \
        if (type##_load(&table, bytes, size, &arena, &error) == TCB_OK) {  \
            const type row = table.rows[0];                                \
            printf(__VA_ARGS__);                                           \
        } else if (tcb_error_message(&error, message, sizeof message)) {   \
            puts(message);                                                 \
        }                                                                  \
    } while (0)

int main(void) {
    SHOW(before_item, "after", "Item", "%s %d %d\n", row.name.data, row.price, row.removed);
    SHOW(before_widened, "after", "Widened", "%d\n", row.amount);
    SHOW(before_narrowed, "after", "Narrowed", "%g\n", row.amount);

    SHOW(after_item, "before", "Item", "%s %d %d\n", row.title.data, row.price, (int)row.added);
    SHOW(after_widened, "before", "Widened", "%d\n", (int)row.amount);
    SHOW(after_narrowed, "before", "Narrowed", "%g\n", (double)row.amount);
    return 0;
}
