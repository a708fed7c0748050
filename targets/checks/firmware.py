"""Lints and builds the firmware, runs it and decodes its log."""

from .commands import require, run
from .rust import build_folder, cargo
from .table import Target

MANIFEST = "--manifest-path=targets/firmware/Cargo.toml"


def check_firmware(target: Target) -> list[str]:
    env = {"DEFMT_LOG": "info"}
    cargo(target, "clippy", "--release", "--locked", MANIFEST, "--", "-Dwarnings", env=env)
    cargo(target, "build", "--release", "--locked", MANIFEST, env=env)
    program = build_folder() / target.rust / "release/tcb-firmware"
    # The log is wanted most when the firmware fails, so it goes through a pipe.
    pipeline = f'timeout 120 {target.run} "$0" </dev/null | defmt-print -e "$0" --log-format "{{s}}"'
    log = run("bash", "-o", "pipefail", "-c", pipeline, program)
    require("refused: Error { kind: Truncated" in log and "peak stack" in log, f"the firmware logged only:\n{log}")
    return [f"firmware: {line}" for line in log.splitlines()]
