// Loads one table into an array of structs, and finds a row by its key.
//
//   minimal examples/data/tables/Item.tcb
#include <stdio.h>
#include <tcb.h>

typedef struct Item {
    int32_t id;
    tcb_str name;
    float weight;
} Item;

static const tcb_field fields[] = {
    {.tag = 1, .name = "id", .offset = offsetof(Item, id), .value_type = TCB_TYPE_I32},
    {.tag = 3, .name = "name", .offset = offsetof(Item, name), .value_type = TCB_TYPE_STR},
    {.tag = 8, .name = "weight", .offset = offsetof(Item, weight), .value_type = TCB_TYPE_F32},
};
static const tcb_key by_id = {.tags = {1}};
static const tcb_schema schema = TCB_SCHEMA("Item", sizeof(Item), fields, 3, &by_id, 1);

int main(int count, char **arguments) {
    static unsigned char bytes[4096], memory[4096];
    const char *path = count > 1 ? arguments[1] : "examples/data/tables/Item.tcb";
    FILE *in = fopen(path, "rb");
    if (!in) return perror(path), 1;
    size_t size = fread(bytes, 1, sizeof bytes, in);
    fclose(in);

    tcb_arena arena = {memory, sizeof memory, 0, 0};
    tcb_file file;
    tcb_table table;
    tcb_error error;
    if (tcb_file_open(TCB_ABI_VERSION, bytes, size, NULL, &file, &error) != TCB_OK ||
        tcb_load(&file, &schema, NULL, &arena, &table, &error) != TCB_OK) {
        char message[TCB_MESSAGE_CAPACITY];
        tcb_error_message(&error, message, sizeof message);
        fprintf(stderr, "%s\n", message);
        return 1;
    }

    const Item *items = table.rows;
    tcb_index index;
    tcb_table_index(&table, 0, &index);
    uint32_t row = tcb_find_integer(&index, 1001);
    if (row != TCB_NO_ROW) printf("%s weighs %g\n", items[row].name.data, items[row].weight);
    return 0;
}
