//! The SIMD kernels, the portable ones and the plain decoder agree on every column, or all refuse it.
#![no_main]

tcb_fuzz::file_target!(tcb_fuzz::oracle::differential);
