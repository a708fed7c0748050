// Loads sealed tables with keys and preferred row sets.
#include "tables.h"

#include "files.h"

static char memory[1 << 16], buffer[1 << 10], list[1 << 10];
static tcb_arena arena = {memory, sizeof memory, 0, 0};
static game_tables tables;

static void show_name(void) { puts(tables.text.rows[game_name_of_item(&tables, tables.item.rows)].text.data); }

static void load(char *folder, const game_options *options) {
    tcb_error error;
    char message[TCB_MESSAGE_CAPACITY];
    if (game_load_with(&tables, read_from, folder, options, &arena, &error) == TCB_OK) {
        memset(buffer, 0, sizeof buffer);
        show_name();
    } else if (tcb_error_message(&error, message, sizeof message)) {
        puts(message);
    }
}

int main(void) {
    const uint8_t cipher_key[TCB_KEY_SIZE] = {1}, mac_key[TCB_KEY_SIZE] = {2};
    const char *const german[] = {"en", "de", "fr", NULL}, *const french[] = {"fr", NULL};
    game_options options = {.prefer = german, .strings = TCB_STRINGS_BORROWED};
    load("signed", &options);

    static tcb_keys keys;
    options.keys = &keys;
    assert(game_load_with(&tables, read_from, "secret", &options, &arena, NULL) == TCB_ERROR_MISUSE);
    assert(tcb_keys_init(TCB_ABI_VERSION, cipher_key, mac_key, buffer, sizeof buffer, &keys, NULL) == TCB_OK);
    load("secret", &options);

    FILE *file = fopen("secret/signed-tables.txt", "rb");
    size_t size = fread(list, 1, sizeof list, file);
    fclose(file);
    assert(tcb_keys_use_list(&keys, list, size - 1, NULL) == TCB_ERROR_BAD_LIST);
    assert(tcb_keys_use_list(&keys, list, size, NULL) == TCB_OK);
    load("secret", &options);

    options.prefer = french;
    const void *bytes = read_table("secret", game_text_file_name(&options), &size);
    assert(game_text_load_with(&tables.text, bytes, size, &options, &arena, NULL) == TCB_OK);
    show_name();
    assert(game_text_load_with(&tables.text, buffer, size, &options, &arena, NULL) == TCB_ERROR_OVERLAPPING_ARGUMENT);

    options.prefer = german;
    load("swapped", &options);
    assert(tcb_keys_without_list(&keys, NULL) == TCB_OK);
    load("swapped", &options);
    return 0;
}
