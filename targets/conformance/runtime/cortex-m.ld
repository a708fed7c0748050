/* The mps2-an386 board: 4 MiB for code, and 16 MiB of RAM. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM : ORIGIN = 0x21000000, LENGTH = 16M
}
ENTRY(reset)
SECTIONS {
  .text : { LONG(ORIGIN(RAM) + LENGTH(RAM)) KEEP(*(.vectors)) *(.text* .rodata*) } > FLASH
  .data : { *(.data* .bss*) } > RAM
  /DISCARD/ : { *(.ARM.exidx*) }
}
