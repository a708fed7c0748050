#include <tcb.h>

int main(void) {
    tcb_file file;
    return tcb_file_open(TCB_ABI_VERSION, "JSON", 4, NULL, &file, NULL) != TCB_ERROR_SIGNATURE;
}
