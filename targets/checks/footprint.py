"""The budgets for code and stack on Cortex-M4, at opt-level s."""

from collections.abc import Iterable
from pathlib import Path

from .archive import ENVELOPE, header_functions
from .commands import llvm, require, run
from .stack import deepest_calls, depth
from .table import Target

KIB = 1024
# All that a program calls to decode any encoding of any shape.
BY_COLUMN = {"tcb_file_open", "tcb_column_open", "tcb_column_expand", "tcb_column_read", "tcb_column_read_shape"}


def link(archive: Path, functions: Iterable[str], program: Path) -> Path:
    """Keeps what these functions reach. memcpy and its kin are the C library's, and stay out."""
    roots = [f"--undefined={name}" for name in functions]
    run("ld.lld-22", "--gc-sections", "--unresolved-symbols=ignore-all", "--entry=0", *roots, archive, "-o", program)
    return program


def flash_size(program: Path) -> int:
    text, data, *_ = run(llvm("size"), program).splitlines()[1].split()
    return int(text) + int(data)


def check_footprint(target: Target) -> list[str]:
    archive = target.prefix / "lib" / target.library
    everything = header_functions()
    plain = everything - ENVELOPE
    require(BY_COLUMN <= everything, f"tcb.h lacks {BY_COLUMN - everything}")
    programs = [("by column", BY_COLUMN, 12 * KIB), ("without the envelope", plain, 32 * KIB), ("with the envelope", everything, None)]
    lines, over = [], []
    for name, functions, budget in programs:
        size = flash_size(link(archive, functions, target.work / f"{name.replace(' ', '-')}.elf"))
        lines.append(f"code {name}: {size} bytes" + (f" of {budget}" if budget else ""))
        over += lines[-1:] if budget and size > budget else []

    chains = deepest_calls(archive)
    for name, functions, budget in [("without the envelope", plain, 2 * KIB), ("with the envelope", everything, 3 * KIB)]:
        chain = max((chains[function] for function in sorted(functions)), key=depth)
        lines.append(f"stack {name}: {depth(chain)} bytes of {budget}, from {chain[0][0]}")
        over += [lines[-1], *(f"  {frame:5} {callee}" for callee, frame in chain)] if depth(chain) > budget else []
    require(not over, "\n".join(["over budget:", *over]))
    return lines
