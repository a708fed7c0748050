// What the C++ measurements share: loading a table, and timing contenders in turns.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

#include <tcb.hpp>

// Too many for the branch predictor to learn from one pass to the next.
inline constexpr size_t reads = 200000;
// A pass is timed in slices, so that an interruption spoils only one of them.
inline constexpr size_t slice = 10000;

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

// Makes one slice of the reads, from this one on, and adds up what they gave.
using Pass = std::function<int64_t(size_t first)>;

template <class T> tcb::Array<T> slice_of(const std::vector<T>& all, size_t first) { return {&all[first], slice}; }

// Prints each contender's nanoseconds a read, from the best time of each slice.
inline void race(const std::vector<Pass>& passes, int64_t expected, double seconds) {
    using Clock = std::chrono::steady_clock;
    const auto since = [](Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); };
    std::vector<std::vector<double>> best(passes.size(), std::vector<double>(reads / slice, 1e9));
    const auto begin = Clock::now();
    for (int round = 0; round < 10 || since(begin) < seconds; ++round) {
        // Each has two passes in a row, so that the best one does not depend on the contender before.
        for (size_t turn = 0; turn != 2 * passes.size(); ++turn) {
            int64_t sum = 0;
            for (size_t first = 0; first != reads; first += slice) {
                const auto start = Clock::now();
                sum += passes[turn / 2](first);
                double& time = best[turn / 2][first / slice];
                time = std::min(time, since(start));
            }
            if (sum != expected) fail("a contender read wrong values");
        }
    }
    for (const auto& times : best) std::printf("%f\n", std::accumulate(times.begin(), times.end(), 0.0) * 1e9 / reads);
}
