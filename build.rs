//! With the `header` feature, rewrites include/tcb.h.

#[cfg(feature = "header")]
#[path = "src/header.rs"]
mod header;

fn main() {
    println!("cargo::rerun-if-changed=cbindgen.toml");
    #[cfg(feature = "header")]
    {
        println!("cargo::rerun-if-changed=tcb-ffi/src");
        println!("cargo::rerun-if-changed=include/tcb.h");
        header::generate().write_to_file("include/tcb.h");
    }
}
