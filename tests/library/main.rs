//! Tests libtcb.a and its headers from C and C++, with `cc`, `c++`, `ar` and `nm` alone.
//!
//! `CC` and `CXX` choose other compilers. `TCB_SANITIZE=1` puts the programs and the library under sanitizers.
#![cfg(target_os = "linux")]

mod archive;
mod headers;
mod programs;
mod toolchain;
