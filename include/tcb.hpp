// tcb: loads TCB game tables into memory that the caller owns. MIT OR Apache-2.0.
//
// A thin C++17 layer over tcb.h, with no exceptions, RTTI or allocation. Include this file, not its parts.
//
//     alignas(16) static std::byte memory[1 << 20];
//     tcb::Arena arena{memory};
//
//     auto items = tcb::load<Item>(file_bytes, arena);
//     if (!items) return log(items.error().message());
//     if (const Item* sword = items->find(1001)) draw(sword->name);
#ifndef TCB_HPP
#define TCB_HPP

// The standard headers cannot be read while these are macros, as windows.h makes them.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#include <array>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>
#pragma pop_macro("max")
#pragma pop_macro("min")

#include "tcb.h"

// Makes clang warn of a reference that outlives the temporary it points into.
#ifdef __clang__
#define TCB_BOUND_TO_THIS [[clang::lifetimebound]]
#else
#define TCB_BOUND_TO_THIS
#endif

// Each part builds on those before it.
#include "tcb/values.hpp"
#include "tcb/schema.hpp"
#include "tcb/column.hpp"
#include "tcb/table.hpp"
#include "tcb/result.hpp"
#include "tcb/load.hpp"

#undef TCB_BOUND_TO_THIS

#endif
