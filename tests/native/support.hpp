// What the C++ tests share: assertions, exactly sized buffers, and a count of allocations.
#pragma once

#include <tcb.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <new>
#include <string>
#include <string_view>
#include <vector>

// Printed with a failure: the file or the case that is being tested.
inline thread_local std::string context;

[[noreturn]] inline void fail(const char* file, int line, const char* what) {
    std::fprintf(stderr, "%s:%d: %s [%s]\n", file, line, what, context.c_str());
    std::abort();
}

#define EXPECT(...) ((__VA_ARGS__) ? void() : fail(__FILE__, __LINE__, #__VA_ARGS__))

inline thread_local size_t allocations = 0;

// The tests are linked with --wrap, and each is one translation unit.
extern "C" {
void* __real_malloc(size_t);
void* __real_calloc(size_t, size_t);
void* __real_realloc(void*, size_t);
void* __wrap_malloc(size_t size) { return ++allocations, __real_malloc(size); }
void* __wrap_calloc(size_t count, size_t size) { return ++allocations, __real_calloc(count, size); }
void* __wrap_realloc(void* old, size_t size) { return ++allocations, __real_realloc(old, size); }
}

[[gnu::noinline]] void* operator new(size_t size) { return __wrap_malloc(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept { std::free(memory); }

// Fails if this thread calls `malloc` or `new` while it lives.
class NoAllocations {
public:
    ~NoAllocations() { EXPECT(allocations == before_); }

private:
    size_t before_ = allocations;
};

// A vector made at its final size has no slack, so ASan sees the first byte past it.
using Bytes = std::vector<unsigned char>;

inline Bytes read_file(const std::string& path) {
    std::ifstream in(path, std::ios::binary | std::ios::ate);
    context = path;
    EXPECT(in.good());
    const size_t before = allocations;
    Bytes bytes(static_cast<size_t>(in.tellg()));
    EXPECT(bytes.empty() || allocations == before + 1);  // The count itself works.
    in.seekg(0).read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

inline tcb_file open_file(const Bytes& bytes, const tcb_options* options = nullptr) {
    tcb_file file;
    EXPECT(tcb_file_open(TCB_ABI_VERSION, bytes.data(), bytes.size(), options, &file, nullptr) == TCB_OK);
    return file;
}

inline std::string message(const tcb_error& error) {
    char text[TCB_MESSAGE_CAPACITY];
    return {text, tcb_error_message(&error, text, sizeof text)};
}
