// What the C++ measurements share: loading a table, and timing contenders in turns.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include <tcb.hpp>

// Too many for the branch predictor to learn from one pass to the next.
inline constexpr size_t reads = 200000;

[[noreturn]] inline void fail(const char* why) {
    std::fprintf(stderr, "%s\n", why);
    std::exit(1);
}

inline std::string read_file(const char* path) {
    std::ifstream stream{path, std::ios::binary};
    return {std::istreambuf_iterator<char>{stream}, {}};
}

template <class Row, tcb::Layout L = tcb::Layout::rows> tcb::Table<Row, L> load(const std::string& file, tcb::Arena& arena) {
    auto table = tcb::load<Row, L>(file, arena);
    if (!table) fail(table.error().message().c_str());
    return *table;
}

// Makes all the reads, and adds up what they gave.
using Pass = std::function<int64_t()>;

// Prints each contender's best nanoseconds a read.
inline void race(const std::vector<Pass>& passes, int64_t expected, double seconds) {
    using Clock = std::chrono::steady_clock;
    const auto since = [](Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); };
    std::vector<double> best(passes.size(), 1e9);
    const auto begin = Clock::now();
    for (int round = 0; round < 10 || since(begin) < seconds; ++round) {
        // Each has two passes in a row, so that the best one does not depend on the contender before.
        for (size_t turn = 0; turn != 2 * passes.size(); ++turn) {
            const auto start = Clock::now();
            const int64_t sum = passes[turn / 2]();
            best[turn / 2] = std::min(best[turn / 2], since(start));
            if (sum != expected) fail("a contender read wrong values");
        }
    }
    for (const double time : best) std::printf("%f\n", time * 1e9 / reads);
}
