//! The C ABI on any file, under any sequence of calls, schemas, arena sizes and budgets.
#![no_main]

tcb_fuzz::file_target!(tcb_fuzz::game::play);
