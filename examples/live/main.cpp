// A game that switches language and takes a signed patch while it runs, in memory whose size its build computes.
// In a copy of this folder, with TCB_MAC_KEY set to 01 and 62 zeroes:
//
//   tcb pack sheets --schema schema.toml -o shipped
//   tcb pack sheets --overlay patch --schema schema.toml -o patched
//   tcb gen schema.toml --lang cpp -o tables.hpp
//   tcb budget shipped --schema schema.toml --header budget.hpp
//   c++ -std=c++17 main.cpp $(pkg-config --cflags --libs tcb) -o live && ./live
#include <cstdio>
#include <string>

#include "budget.hpp"
#include "tables.hpp"

namespace {

// A real game's key is random, and kept out of version control.
constexpr uint8_t mac_key[TCB_KEY_SIZE] = {1};
// Tiny, so that these small tables take a few frames.
constexpr size_t work_per_frame = 20;

// The budget covers the largest language. A game whose patches add rows adds room for them here.
alignas(16) std::byte first_memory[TABLES_BUDGET], second_memory[TABLES_BUDGET];
tcb::Arena live{first_memory}, spare{second_memory};
game::Tables tables;
std::string language = "en";

// A file that cannot be read gives no bytes, which loading refuses.
template <size_t Size> tcb::Bytes read_file(const std::string& path, std::byte (&buffer)[Size]) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (!file) return {};
    const size_t size = std::fread(buffer, 1, Size, file);
    std::fclose(file);
    return {buffer, size};
}

bool succeeded(const tcb::Result<void>& result) {
    if (!result) std::printf("Not loaded: %s\n", result.error().message().c_str());
    return static_cast<bool>(result);
}

// Loads `into` from a signed folder, over frames. After a failure `into` and the arena are as they were.
template <class Set> bool load(Set& into, const std::string& folder, const std::string& wanted, tcb::Arena& arena) {
    static std::byte list[1 << 10], file[4 << 10];
    tcb::Keys keys{nullptr, mac_key};
    if (!succeeded(keys.use_list(read_file(folder + "/signed-tables.txt", list)))) return false;

    tcb::Options options;
    options.keys = &keys;
    options.prefer = {wanted};
    const auto read = [&](const char* name) { return read_file(folder + "/" + name + ".tcb", file); };
    tcb::Loader<Set, decltype(read)> loader{read, arena, options};
    while (!loader.step(work_per_frame)) { /* run a frame */ }
    const auto loaded = loader.finish();
    if (loaded) into = *loaded;
    return succeeded(loaded);
}

// The game goes on with the old tables until the new ones are whole.
bool take_tables(const std::string& folder) {
    spare.rewind();
    if (!load(tables, folder, language, spare)) return false;
    swap(live, spare);
    return true;
}

// The new text takes the place of the old, so frames show none meanwhile. Returns whether there is text again.
bool switch_language(const std::string& folder, const std::string& wanted) {
    live.rewind(live.mark_before(tables.text));
    tables.text = {};
    if (!load(tables.text, folder, wanted, live)) return load(tables.text, folder, language, live);
    language = wanted;
    return true;
}

void show_shop() {
    for (const game::Item& item : tables.item) std::printf("%s: %d\n", tables.name_of(item)->text.c_str(), item.price);
}

}  // namespace

int main() {
    if (!take_tables("shipped")) return 1;
    show_shop();

    std::puts("The player chooses German.");
    if (!switch_language("shipped", "de")) return 1;
    show_shop();

    std::puts("A patch arrives.");
    take_tables("patched");
    show_shop();
}
