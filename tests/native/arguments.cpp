// Arguments that cannot be used give a status, name their position and change no output.
#include <cstring>

#include "support.hpp"

namespace {

tcb_error error;

#define REFUSED(call, name, position) \
    EXPECT((call) == TCB_ERROR_##name##_ARGUMENT && error.status == TCB_ERROR_##name##_ARGUMENT && error.found == position)

template <class T> T* shifted(T* pointer) { return reinterpret_cast<T*>(reinterpret_cast<char*>(pointer) + 1); }

void opening(Bytes& bytes) {
    tcb_file file{};
    tcb_options options{};
    auto open = [&](const void* data, size_t size, const tcb_options* with, tcb_file* out) {
        return tcb_file_open(TCB_ABI_VERSION, data, size, with, out, &error);
    };
    REFUSED(open(nullptr, 50, nullptr, &file), NULL, 2);
    EXPECT(message(error) == "argument 2 is null");
    REFUSED(open(bytes.data(), SIZE_MAX, nullptr, &file), INVALID, 2);
    REFUSED(open(bytes.data(), bytes.size(), shifted(&options), &file), MISALIGNED, 4);
    REFUSED(open(bytes.data(), bytes.size(), nullptr, nullptr), NULL, 5);
    REFUSED(open(bytes.data(), bytes.size(), nullptr, shifted(&file)), MISALIGNED, 5);
    REFUSED(open(bytes.data(), bytes.size(), nullptr, reinterpret_cast<tcb_file*>(bytes.data())), OVERLAPPING, 5);
    options.size = 4;
    REFUSED(open(bytes.data(), bytes.size(), &options, &file), INVALID, 4);
    options.size = sizeof options;
    options.row_limit = 2;
    EXPECT(open(bytes.data(), bytes.size(), &options, &file) == TCB_ERROR_ROW_LIMIT && error.expected == 2);

    EXPECT(tcb_abi_version() == TCB_ABI_VERSION);
    for (uint32_t abi : {0u, TCB_ABI_VERSION + 1u}) {
        EXPECT(tcb_file_open(abi, bytes.data(), bytes.size(), nullptr, &file, &error) == TCB_ERROR_ABI_MISMATCH);
        EXPECT(error.found == abi && error.expected == TCB_ABI_VERSION);
    }

    // None of the failures has filled the file.
    tcb_file_info info;
    REFUSED(tcb_file_describe(&file, &info, &error), INVALID, 1);

    // An error that cannot be written is not.
    const Bytes before = bytes;
    auto open_nothing = [&](tcb_error* out) { return tcb_file_open(TCB_ABI_VERSION, bytes.data(), 9, nullptr, &file, out); };
    EXPECT(open_nothing(shifted(&error)) == TCB_ERROR_MISALIGNED_ARGUMENT);
    EXPECT(open_nothing(reinterpret_cast<tcb_error*>(bytes.data())) == TCB_ERROR_OVERLAPPING_ARGUMENT);
    EXPECT(bytes == before);
}

void reading(Bytes& bytes) {
    const tcb_file file = open_file(bytes);
    tcb_column column{};
    tcb_column_info info;
    tcb_column_needs needs;
    int32_t ids[4];
    size_t count = 99;
    REFUSED(tcb_file_describe_column(&file, 10, &info, &error), INVALID, 2);
    REFUSED(tcb_column_read(&column, TCB_TYPE_I32, ids, 4, &count, &error), INVALID, 1);
    std::memcpy(&column, &file, sizeof file);
    REFUSED(tcb_column_read(&column, TCB_TYPE_I32, ids, 4, &count, &error), INVALID, 1);
    REFUSED(tcb_column_open(&file, 1, 3, nullptr, 0, &column, nullptr, &error), INVALID, 3);
    REFUSED(tcb_column_open(&file, 1, 0, bytes.data(), 1, &column, nullptr, &error), OVERLAPPING, 4);
    EXPECT(tcb_column_open(&file, 5, 0, nullptr, 0, &column, nullptr, &error) == TCB_ERROR_MISSING_FIELD);
    EXPECT(error.tag == 5);

    EXPECT(tcb_column_open(&file, 1, 0, nullptr, 0, &column, nullptr, &error) == TCB_OK);
    REFUSED(tcb_column_read(&column, 200, ids, 4, &count, &error), INVALID, 2);
    REFUSED(tcb_column_read_shape(&column, 3, ids, 4, &count, &error), INVALID, 2);
    REFUSED(tcb_column_read(&column, TCB_TYPE_I32, nullptr, 4, &count, &error), NULL, 3);
    REFUSED(tcb_column_read(&column, TCB_TYPE_I32, shifted(ids), 3, &count, &error), MISALIGNED, 3);
    REFUSED(tcb_column_read(&column, TCB_TYPE_I32, ids, SIZE_MAX / 4 + 2, &count, &error), INVALID, 3);
    REFUSED(tcb_column_read(&column, TCB_TYPE_I32, bytes.data(), 4, &count, &error), OVERLAPPING, 3);
    REFUSED(tcb_column_read(&column, TCB_TYPE_I32, &count, 1, &count, &error), OVERLAPPING, 3);
    REFUSED(tcb_column_read(&column, TCB_TYPE_I32, ids, 4, nullptr, &error), NULL, 5);
    REFUSED(tcb_column_read_run(&column, TCB_TYPE_I32, ids, nullptr, &error), NULL, 4);
    EXPECT(tcb_column_read(&column, TCB_TYPE_F32, ids, 4, &count, &error) == TCB_ERROR_TYPE_MISMATCH);
    EXPECT(message(error) == "tag 1: the file has i32, the field is f32");
    EXPECT(count == 99);
    EXPECT(tcb_column_read(&column, TCB_TYPE_I32, nullptr, 0, &count, &error) == TCB_OK && count == 0);
    EXPECT(tcb_column_read(&column, TCB_TYPE_I32, ids, 4, &count, &error) == TCB_OK && ids[0] == 1001);

    alignas(tcb_str) char text[1024], scratch[1024];
    tcb_str name;
    EXPECT(tcb_column_open(&file, 3, 0, scratch, sizeof scratch, &column, &needs, &error) == TCB_OK);
    REFUSED(tcb_column_string(&column, 0, &name, &error), INVALID, 2);
    EXPECT(tcb_column_read(&column, TCB_TYPE_STR, &name, 1, &count, &error) == TCB_ERROR_MISUSE);
    REFUSED(tcb_column_expand(&column, text, sizeof text, text + 9, 1, &error), OVERLAPPING, 2);
    EXPECT(tcb_column_expand(&column, text, needs.text - 1, scratch, sizeof scratch, &error) == TCB_ERROR_BUFFER_TOO_SMALL);
    EXPECT(tcb_column_expand(&column, text, needs.text, scratch, sizeof scratch, &error) == TCB_OK);
    REFUSED(tcb_column_read(&column, TCB_TYPE_STR, text, 1, &count, &error), OVERLAPPING, 3);
    EXPECT(tcb_column_read(&column, TCB_TYPE_STR, &name, 1, &count, &error) == TCB_OK);
    EXPECT(std::string_view(name.data) == "Rusty Sword");
}

void loading(Bytes& bytes) {
    const tcb_file file = open_file(bytes);
    tcb_field field{1, "id", 0, TCB_TYPE_I32, 0, 0, 0};
    const tcb_key key{{1}, 0};
    tcb_schema schema{0, "Item", sizeof(int32_t), nullptr, 1, &key, 1, nullptr, 0, nullptr, 0, nullptr};
    tcb_load_options options{};
    alignas(16) static char memory[4096];
    tcb_arena arena{memory, sizeof memory, 0, 0}, over{memory, 16, 32, 0}, on_file{bytes.data(), 64, 0, 0};
    tcb_table table{};
    tcb_measurement unmeasured{};
    auto load = [&](tcb_arena* into) { return tcb_load(&file, &schema, &options, into, &table, &error); };
    REFUSED(load(&arena), NULL, 2);
    schema.fields = &field;
    REFUSED(load(nullptr), NULL, 4);
    REFUSED(load(shifted(&arena)), MISALIGNED, 4);
    REFUSED(load(&over), INVALID, 4);
    REFUSED(load(&on_file), OVERLAPPING, 4);
    REFUSED(tcb_load(&file, &schema, nullptr, &arena, reinterpret_cast<tcb_table*>(memory), &error), OVERLAPPING, 4);
    REFUSED(tcb_load_compact(&file, &schema, nullptr, &arena, &table, &error), INVALID, 3);
    options.measured = &unmeasured;
    REFUSED(load(&arena), INVALID, 3);
    options.measured = nullptr;
    field.offset = 4;
    EXPECT(load(&arena) == TCB_ERROR_BAD_SCHEMA && error.field == field.name);
    field.offset = 0;

    tcb_reader reader{};
    tcb_index index{};
    int32_t id;
    EXPECT(tcb_table_reader(&table, 0, &reader) == TCB_ERROR_INVALID_ARGUMENT && arena.used == 0);
    EXPECT(tcb_find_integer(&index, 1001) == TCB_NO_ROW && tcb_find_integer(nullptr, 1001) == TCB_NO_ROW);

    // A loader whose memory another call has used, its own copy included, goes no further.
    tcb_loader loader, copy;
    EXPECT(tcb_load_begin(&file, &schema, nullptr, &arena, &loader, &error) == TCB_OK);
    copy = loader;
    EXPECT(tcb_load_step(&loader, &arena, 0, &table, &error) == TCB_PENDING);
    EXPECT(tcb_load_step(&copy, &arena, 0, &table, &error) == TCB_ERROR_MISUSE);
    EXPECT(tcb_load_step(&loader, &arena, SIZE_MAX, &table, &error) == TCB_OK);
    EXPECT(tcb_load_step(&loader, &arena, SIZE_MAX, &table, &error) == TCB_ERROR_MISUSE);

    EXPECT(tcb_table_reader(&table, 1, &reader) == TCB_ERROR_INVALID_ARGUMENT);
    EXPECT(tcb_table_reader(&table, 0, shifted(&reader)) == TCB_ERROR_MISALIGNED_ARGUMENT);
    EXPECT(tcb_table_reader(&table, 0, &reader) == TCB_OK);
    EXPECT(tcb_reader_get(&reader, 0, 0, nullptr) == TCB_ERROR_NULL_ARGUMENT);
    EXPECT(tcb_reader_get(&reader, 0, 0, memory) == TCB_ERROR_OVERLAPPING_ARGUMENT);
    EXPECT(tcb_reader_get(&reader, 12, 0, &id) == TCB_ABSENT && tcb_reader_get(&reader, 11, 0, &id) == TCB_OK && id == 1012);
}

void messages() {
    tcb_error made{};
    made.status = TCB_ERROR_MISSING_FIELD;
    made.table = "Zoë";
    char text[4] = {1, 1, 1, 1};
    EXPECT(tcb_error_message(&made, text, 4) == 2 && std::string_view(text) == "Zo");
    EXPECT(tcb_error_message(&made, text, 0) == 0 && tcb_error_message(nullptr, text, 4) == 0 && text[0] == 'Z');
    EXPECT(tcb_error_message(&made, nullptr, 4) == 0);
    made.status = 99;
    EXPECT(message(made) == "unknown status");
}

}  // namespace

int main() {
    Bytes bytes = read_file("examples/data/tables/Item.tcb");
    opening(bytes);
    reading(bytes);
    loading(bytes);
    messages();
}
