#include <tcb.hpp>

struct Item {
    int32_t id;
};

constexpr auto tcb_describe(tcb::Type<Item>) { return tcb::describe("Item", {TCB_FIELD(Item, id, 1)}); }

int main() {
    alignas(16) static std::byte memory[256];
    tcb::Arena arena{memory};
    const auto items = tcb::load<Item>("JSON", arena);
    return items.error().message().view() != "Item: this is not a TCB file";
}
