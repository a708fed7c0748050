//! Makes tcb.h: for build.rs, which writes it, and for the test that it is fresh.

/// Reads from the root of the repository, which is where cargo runs both.
pub fn generate() -> cbindgen::Bindings {
    let config = cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml cannot be read");
    let builder = cbindgen::Builder::new().with_config(config).with_src("tcb-ffi/src/lib.rs");
    builder.generate().expect("tcb-ffi cannot be parsed")
}
