// Hashes values the same way whatever the processor's byte order.
#include "ways.h"

void digest_number(uint64_t *digest, uint64_t number, size_t size) {
    for (; size--; number >>= 8) *digest = (*digest ^ (number & 0xFF)) * 0x100000001b3;
}

bool digest_flag(uint64_t *digest, bool present) {
    digest_number(digest, present, 1);
    return present;
}

size_t value_size(tcb_type type) {
    switch (type) {
        case TCB_TYPE_BOOL: return 1;
        case TCB_TYPE_I64:
        case TCB_TYPE_F64: return 8;
        case TCB_TYPE_STR: return sizeof(tcb_str);
        case TCB_TYPE_UUID: return sizeof(tcb_uuid);
        default: return 4;
    }
}

void digest_value(uint64_t *digest, tcb_type type, const void *value) {
    const unsigned char *bytes = value;
    size_t size = value_size(type);
    if (type == TCB_TYPE_STR) {
        const tcb_str *string = value;
        bytes = (const unsigned char *)string->data;
        size = string->size;
        digest_number(digest, size, 4);
    }
    const bool reversed = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && type != TCB_TYPE_STR && type != TCB_TYPE_UUID;
    for (size_t at = 0; at < size; ++at) digest_number(digest, bytes[reversed ? size - 1 - at : at], 1);
}
