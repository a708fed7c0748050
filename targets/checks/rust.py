"""Runs cargo for any target."""

import fcntl
import shlex
import shutil
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from .commands import CACHE, TOOLS, WORK, Failure, Word, llvm, run
from .table import Target


def build_folder() -> Path:
    """Cargo locks its folder, so each thread has one."""
    return WORK / threading.current_thread().name


def cargo(target: Target, *words: Word, rustflags: Sequence[str] = (), env: Mapping[str, str] = {}) -> str:
    flags = [*sysroot_flags(target), *shlex.split(target.rustflags), *rustflags]
    settings = {"CARGO_TARGET_DIR": str(build_folder()), "CARGO_BUILD_TARGET": target.rust}
    return run("cargo", *words, env={**settings, "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags), **env})


def build_slim(target: Target, opt_level: str, prefix: Path) -> Path:
    """Packs a prefix, and returns its archive. That lacks `tcb_panic_is_reachable` if it can panic."""
    # A profile for each level, so that neither build replaces the other.
    profile = f"level-{opt_level}"
    settings = [
        f'profile.{profile}.inherits="release"',
        f"profile.{profile}.opt-level={opt_level if opt_level.isdigit() else repr(opt_level)}",
    ]
    configs = [f"--config={setting}" for setting in settings]
    cargo(target, "rustc", "--locked", "-p", "tcb", "--lib", "--profile", profile, *configs, "--features=no-panic")
    shutil.rmtree(prefix, ignore_errors=True)
    run("cmake/pack.sh", build_folder() / target.rust / profile / target.library, prefix, env={"AR": llvm("ar")})
    return prefix / "lib" / target.library


def find_library(target: Target, crate: str, flags: Sequence[str] = ()) -> Path | None:
    folder = Path(run("rustc", "--print=target-libdir", "--target", target.rust, *flags).strip())
    return next(folder.glob(f"lib{crate}-*.rlib"), None)


def compiler_builtins(target: Target) -> Path:
    """Stands in for the C toolchain's runtime, where Debian has none."""
    return find_library(target, "compiler_builtins", sysroot_flags(target)) or Path()


def sysroot_flags(target: Target) -> list[str]:
    """Nothing if rustup has the target. Otherwise its libraries, which are built once for each compiler."""
    if find_library(target, "core"):
        return []
    crates = "std,test" if "tests" in target.steps else "core,alloc"
    compiler = run("rustc", "-V").split()[2].strip("(")
    sysroot = TOOLS / "sysroots" / f"{compiler}-{target.rust}-{crates.split(',')[0]}"
    sysroot.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{sysroot}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not sysroot.exists():
            build_sysroot(target.rust, crates, sysroot)
    return [f"--sysroot={sysroot}"]


def build_sysroot(triple: str, crates: str, sysroot: Path) -> None:
    toolchains = [Path(run("rustc", "--print=sysroot").strip()), CACHE / "tcb-rust"]
    toolchain = next((path for path in toolchains if (path / "lib/rustlib/src/rust/library").exists()), None)
    if toolchain is None:
        raise Failure(f"{triple} needs `rustup target add {triple}`, or Rust's source from targets/install")
    with tempfile.TemporaryDirectory(dir=sysroot.parent) as temporary:
        folder = Path(temporary)
        (folder / "Cargo.toml").write_text('[package]\nname = "empty"\n[lib]\npath = "lib.rs"\n[workspace]\n')
        (folder / "lib.rs").write_text("#![no_std]\n")
        # The bitcode is what lets LTO merge `core` into the one object that the slim archive keeps.
        env = {
            "RUSTC": str(toolchain / "bin/rustc"),
            "RUSTC_BOOTSTRAP": "1",
            "CARGO_ENCODED_RUSTFLAGS": "-Cembed-bitcode=yes",
        }
        places = [f"--manifest-path={folder / 'Cargo.toml'}", f"--target-dir={folder}", f"--target={triple}"]
        run(toolchain / "bin/cargo", "build", "--release", f"-Zbuild-std={crates}", *places, env=env)
        libraries = folder / "sysroot/lib/rustlib" / triple / "lib"
        libraries.mkdir(parents=True)
        for library in (folder / triple / "release/deps").glob("lib*.r*"):
            library.rename(libraries / library.name)
        (folder / "sysroot").rename(sysroot)
