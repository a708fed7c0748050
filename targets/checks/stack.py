"""Bounds the stack of Thumb code, from its disassembly."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from .commands import Failure, llvm, require, run

# Functions that call each other, with their frames.
Chain = list[tuple[str, int]]


@dataclass
class Function:
    frame: int = 0
    calls: set[str] = field(default_factory=set)
    # Entered once this function's frame is gone.
    jumps: set[str] = field(default_factory=set)
    calls_pointers: bool = False
    # A call of the function itself stays in its section, so it has no relocation.
    unnamed_calls: int = 0


def frame_growth(mnemonic: str, operands: str) -> int:
    """The bytes that an instruction takes from the stack. One that cannot be judged is an error."""
    if mnemonic.startswith(("push", "vpush")):
        return sum(8 if register.startswith("d") else 4 for register in re.findall(r"\w+", operands))
    if taken := re.search(r"\[sp, #-(\w+)\]!", operands):
        return int(taken[1], 0)
    if mnemonic.startswith("sub") and (taken := re.fullmatch(r"sp, (?:sp, )?#(\w+)", operands)):
        return int(taken[1], 0)
    # Frames are realigned, to 16 bytes at most, through r4. The epilogue comes back the same way.
    if (mnemonic, operands) == ("mov", "r4, sp"):
        return 8
    gives_back = mnemonic.startswith("add") and re.fullmatch(r"sp, (sp, )?#\w+", operands) or operands == "sp, r4"
    writes_sp = operands.startswith("sp!") or operands.startswith("sp,") and not re.match("v?(ldm|stm)", mnemonic)
    require(gives_back or not writes_sp, f"cannot bound the stack after `{mnemonic} {operands}`")
    return 0


def read_functions(archive: Path) -> dict[str, Function]:
    functions: dict[str, Function] = {}
    for line in run(llvm("objdump"), "-dr", "--no-show-raw-insn", archive).splitlines():
        if section := re.fullmatch(r"Disassembly of section (\S+):", line):
            current = functions.setdefault(section[1], Function())
        elif call := re.search(r"R_ARM_THM_(CALL|JUMP\d+)\s+(\S+)", line):
            (current.calls if call[1] == "CALL" else current.jumps).add(call[2])
            current.unnamed_calls -= call[1] == "CALL"
        elif instruction := re.match(r"\s+[0-9a-f]+:\s+([a-z][\w.]*)\s*([^@]*)", line):
            mnemonic, operands = instruction[1], instruction[2].strip()
            current.frame += frame_growth(mnemonic, operands)
            current.unnamed_calls += bool(re.fullmatch(r"bl(\w\w)?", mnemonic))
            if mnemonic.startswith(("blx", "bx")) and operands != "lr":
                current.calls_pointers = True
    # Each function has a section, and functions that were merged share one.
    table = re.findall(r" F (\S+)\s+\w+ (?:\.hidden )?(\S+)", run(llvm("objdump"), "-t", archive))
    named = {name: functions[section] for section, name in table}
    for name, function in named.items():
        if function.unnamed_calls:
            function.calls.add(name)
    imports = set(run(llvm("nm"), "--undefined-only", "--just-symbol-name", archive).split())
    unknown = {callee for function in named.values() for callee in function.calls | function.jumps} - {*named, *imports}
    require(not unknown, f"cannot follow the calls to {unknown}")
    pointed_at = re.findall(r"R_ARM_(?:ABS32|THM_MOVW_ABS_NC)\s+(\S+)", run(llvm("objdump"), "-r", archive))
    # These two are handed to the game in `tcb_keys`, and the library never calls through that.
    pointed_at = [name for name in pointed_at if name not in {"tcb_open_begin", "tcb_open_step"}]
    # A call through a pointer may reach any function whose address is taken, and that it could hold.
    for name, function in named.items():
        if function.calls_pointers:
            reached = {callee for callee in named.keys() & pointed_at if shapes_job(callee) == shapes_job(name)}
            require(reached, f"cannot follow the pointer that {name} calls")
            function.calls |= reached
    return named


def shapes_job(symbol: str) -> str | None:
    """The last part of a name in `build::shapes`. Its pointers are private, and called by methods of their names."""
    found = re.search(r"5build6shapes.*\d([a-z_]+)17h[0-9a-f]{16}E", symbol)
    return found[1] if found else None


def deepest_calls(archive: Path) -> dict[str, Chain]:
    """For each function, the chain of calls and frames that takes the most stack. Recursion is an error."""
    functions = read_functions(archive)
    deepest: dict[str, Chain] = {}

    def visit(name: str, callers: list[str]) -> Chain:
        if name in callers:
            raise Failure(f"recursion: {' -> '.join([*callers[callers.index(name) :], name])}")
        if name in functions and name not in deepest:
            function, own = functions[name], [(name, functions[name].frame)]
            chains = [own + visit(callee, [*callers, name]) for callee in sorted(function.calls)]
            chains += [visit(callee, [*callers, name]) for callee in sorted(function.jumps)]
            deepest[name] = max([own, *chains], key=depth)
        return deepest.get(name, [])

    for name in functions:
        visit(name, [])
    return deepest


def depth(chain: Chain) -> int:
    return sum(frame for _, frame in chain)


def describe(chain: Chain) -> str:
    names = run(llvm("cxxfilt"), *(name for name, _ in chain)).splitlines()
    return "\n".join(f"{frame:7} {name}" for name, (_, frame) in zip(names, chain))
