//! Any bytes through the envelope, opening, measuring and every layout, with any schema.
#![no_main]

tcb_fuzz::file_target!(tcb_fuzz::oracle::bytes);
