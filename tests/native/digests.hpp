// The sets of tables with known digests: FNV-1a 64 over each column, row by row.
#pragma once

#include <cstring>
#include <map>
#include <sstream>

#include "support.hpp"

struct Digest {
    uint64_t state = 0xcbf29ce484222325;

    void bytes(const void* data, size_t size) {
        for (auto at = static_cast<const unsigned char*>(data); size--;) state = (state ^ *at++) * 0x100000001b3;
    }
    bool flag(bool present) { return bytes(&present, 1), present; }
    void length(size_t size) { value(static_cast<uint32_t>(size)); }
    // Every machine that runs these tests is little endian.
    template <class T> void value(const T& value) { bytes(&value, sizeof value); }
    void value(const tcb_str& text) { length(text.size), bytes(text.data, text.size); }
};

// Calls `visit` with a value of the C type that `type` stands for.
template <class Visit> auto with_type(tcb_type type, Visit visit) {
    switch (type) {
        case TCB_TYPE_BOOL: return visit(bool{});
        case TCB_TYPE_I64: return visit(int64_t{});
        case TCB_TYPE_F32: return visit(float{});
        case TCB_TYPE_F64: return visit(double{});
        case TCB_TYPE_STR: return visit(tcb_str{});
        case TCB_TYPE_UUID: return visit(tcb_uuid{});
        default: return visit(int32_t{});
    }
}

struct Sample {
    Bytes bytes;
    // By tag.
    std::map<uint32_t, uint64_t> digests;
};

// Calls `test` with each table in the folders named on the command line.
template <class Test> void for_each_sample(int count, char** folders, Test test) {
    EXPECT(count > 1);
    for (int at = 1; at < count; ++at) {
        const std::string folder = std::string(folders[at]) + "/";
        std::map<std::string, std::map<uint32_t, uint64_t>> files;
        std::ifstream listing(folder + "digests.tsv");
        std::string line;
        for (std::getline(listing, line); std::getline(listing, line);) {
            std::vector<std::string> cells(10);
            std::istringstream row(line);
            for (auto& cell : cells) std::getline(row, cell, '\t');
            files[cells[0]][static_cast<uint32_t>(std::stoul(cells[2]))] = std::stoull(cells[9], nullptr, 16);
        }
        EXPECT(!files.empty());
        for (auto& [name, digests] : files) test(Sample{read_file(folder + name), digests});
    }
}
