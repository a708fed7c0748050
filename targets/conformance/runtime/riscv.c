// Two Linux system calls, which qemu's user mode answers.
#include "runtime.h"

enum { WRITE = 64, EXIT = 93 };

static void system_call(long number, long first, const void *second, size_t third) {
    register long a7 __asm__("a7") = number, a0 __asm__("a0") = first;
    register const void *a1 __asm__("a1") = second;
    register size_t a2 __asm__("a2") = third;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
}

void put(const char *text, size_t size) { system_call(WRITE, 1, text, size); }

void _start(void) { system_call(EXIT, run(), NULL, 0); }
