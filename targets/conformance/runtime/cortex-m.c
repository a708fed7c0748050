// A bare Cortex-M4 that talks to qemu by semihosting.
#include <stdint.h>

#include "runtime.h"

enum { WRITE_CHARACTER = 0x03, EXIT_WITH_STATUS = 0x20, APPLICATION_EXIT = 0x20026 };

static void semihost(uint32_t operation, const void *argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void put(const char *text, size_t size) {
    while (size--) semihost(WRITE_CHARACTER, text++);
}

static void end(int status) { semihost(EXIT_WITH_STATUS, (const uint32_t[]){APPLICATION_EXIT, (uint32_t)status}); }

static void fault(void) {
    put("hard fault\n", 11);
    end(2);
}

// qemu loads each section where it runs, and the rest of its RAM is zero.
void reset(void) {
    volatile uint32_t *const coprocessor_access = (uint32_t *)0xE000ED88;
    *coprocessor_access |= 0xF << 20;  // Turns the FPU on.
    __asm__ volatile("dsb\nisb" ::: "memory");
    end(run());
}

// The linker script puts the stack's top before these.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, fault, fault};
