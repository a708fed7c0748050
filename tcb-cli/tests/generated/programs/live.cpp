// Loads sealed tables with keys and preferred row sets.
#include "tables.hpp"

#include <string>

#include "files.h"

static char memory[1 << 16], other_memory[1 << 16], buffer[1 << 10], list[1 << 10];
static tcb::Arena arena{memory};
static game::Tables tables;

static void show_name() { puts(tables.name_of(tables.item[0])->text.c_str()); }

static void load(const char* folder, const tcb::Options& options) {
    tcb::Loader<game::Tables, Folder> loader{Folder{folder}, arena, options};
    while (!loader.step(1)) {}
    const auto loaded = loader.finish();
    if (!loaded) return void(puts(loaded.error().message()));
    tables = *loaded;
    memset(buffer, 0, sizeof buffer);
    show_name();
}

static void two_loads_do_not_share_the_buffer(const tcb::Options& options) {
    tcb::Loader<game::Tables, Folder> loader{Folder{"secret"}, arena, options};
    assert(!loader.step(1));
    tcb::Arena other{other_memory};
    assert(tcb::load<game::Item>(Folder{"secret"}("Item"), other, options));
    assert(loader.finish().error().status == TCB_ERROR_MISUSE);
}

int main() {
    const uint8_t cipher_key[TCB_KEY_SIZE] = {1}, mac_key[TCB_KEY_SIZE] = {2};
    tcb::Options options;
    options.borrow_strings = true;
    options.prefer = {std::string(121, 'x')};
    assert(tcb::load_all<game::Tables>(Folder{"signed"}, arena, options).error().status == TCB_ERROR_MISUSE);
    options.prefer = {"en", std::string{"de"}, "fr"};
    load("signed", options);

    tcb::Keys keys{cipher_key, mac_key, buffer, sizeof buffer};
    options.keys = &keys;
    load("secret", options);

    FILE* file = fopen("secret/signed-tables.txt", "rb");
    const size_t size = fread(list, 1, sizeof list, file);
    fclose(file);
    assert(keys.use_list({list, size - 1}).error().status == TCB_ERROR_BAD_LIST);
    assert(keys.use_list({list, size}));
    load("secret", options);

    options.prefer = {"fr"};
    tables.text = *tcb::load<game::Text>(Folder{"secret"}(tcb::file_name<game::Text>(options)), arena, options);
    show_name();
    two_loads_do_not_share_the_buffer(options);

    options.prefer = {"de"};
    load("swapped", options);
    keys.without_list();
    load("swapped", options);
}
