// Decodes one column, for qemu to count the instructions: main FILE TAG best|portable|nothing
#include <stdio.h>
#include <stdlib.h>
#include <tcb.h>

static unsigned char bytes[1 << 20], text[1 << 20], scratch[1 << 20];
static uint64_t values[1 << 17];

int main(int count, char **words) {
    FILE *source = count == 4 ? fopen(words[1], "rb") : NULL;
    if (!source) return 2;
    const size_t size = fread(bytes, 1, sizeof bytes, source);
    const uint32_t tag = (uint32_t)atoi(words[2]);
    const tcb_options options = {.portable = words[3][0] == 'p'};
    tcb_file file;
    tcb_column_info info;
    tcb_column column;
    size_t decoded;
    return tcb_file_open(TCB_ABI_VERSION, bytes, size, &options, &file, NULL) ||
           tcb_file_describe_column(&file, tag - 1, &info, NULL) ||
           (words[3][0] != 'n' &&
            (tcb_column_open(&file, tag, TCB_STRINGS_COPIED, scratch, sizeof scratch, &column, NULL, NULL) ||
             tcb_column_expand(&column, text, sizeof text, scratch, sizeof scratch, NULL) ||
             tcb_column_read(&column, info.value_type, values, sizeof values / 16, &decoded, NULL)));
}
