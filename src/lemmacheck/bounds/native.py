"""A formula, its error and its hypotheses as one loop of machine code, if llvmlite is installed.

numpy makes a pass over a block for each operation and each test; this loop makes one in all.
The code is written by running the lambdified program in the arithmetic of `lanes.py`, so it holds
no text of a user's either.
"""

import ctypes
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemmacheck.bounds.lanes import (
    DOUBLES,
    INTEGERS,
    OPERATIONS,
    TRUTHS,
    WIDTH,
    Lanes,
    Listing,
    writing_to,
)
from lemmacheck.bounds.program import generate
from lemmacheck.bounds.rounding import BUDGET, EXACT_INTEGERS
from lemmacheck.terms.tree import Term, subterms

# The first that reads `splat` and declares intrinsics by itself.
_OLDEST_LLVM = (20,)
# A turn is too long for the processor to look past. Fetching beyond an array's end is harmless.
_FETCHED_AHEAD = range(1024, 1024 + 8 * WIDTH, 64)
_COMPILING = threading.Lock()
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)
# The last turn overlaps the one before it, so that no turn reads past the end.
_LOOP = """
define i32 @run(ptr noalias %inputs, ptr noalias %out, i64 %size) {{
start:
  %last = sub i64 %size, {width}
  {before}
  br label %turn
turn:
  %wanted = phi i64 [0, %start], [%next, %again]
  %index = call i64 @llvm.smin.i64(i64 %wanted, i64 %last)
  {body}
  %place = getelementptr double, ptr %out, i64 %index
  store {value}, ptr %place, align 1
  %vouched = call i1 @llvm.vector.reduce.and.v{width}i1({truths} {met})
  br i1 %vouched, label %again, label %failed
again:
  %next = add i64 %wanted, {width}
  %more = icmp slt i64 %next, %size
  br i1 %more, label %turn, label %done
done:
  ret i32 1
failed:
  ret i32 0
}}
"""


class Loop:
    """Runs without the interpreter's lock."""

    def __init__(self, engine: Any, types: Sequence[type]) -> None:
        # The engine owns the code.
        self._engine, self._types = engine, types
        self._run = _SIGNATURE(engine.get_function_address("run"))

    def fills(self, out: NDArray[np.float64], arguments: Sequence[Any]) -> bool:
        """Whether every point is vouched for. Each array must be as long as `out`."""
        inputs = [np.ascontiguousarray(*pair) for pair in zip(arguments, self._types, strict=True)]
        addresses = (ctypes.c_void_p * len(inputs))(*(array.ctypes.data for array in inputs))
        return len(out) >= WIDTH and bool(self._run(addresses, out.ctypes.data, len(out)))


def compile_loop(
    value: Term, doubt: Term, names: Sequence[str], arrays: Mapping[str, type]
) -> Loop | None:
    """None if there is no compiler, or an operation has no vector form.

    The type of each array is float64 or int64.
    """
    needed = {node.op for node in subterms(value, doubt) if node.args} - {"plus", "times"}
    if not needed <= OPERATIONS.keys():
        return None
    try:
        import llvmlite.binding as llvm

        llvm.check_jit_execution()
    except (ImportError, OSError):
        return None
    if llvm.llvm_version_info < _OLDEST_LLVM:
        return None
    with _COMPILING:
        engine = _engine(llvm, _source(value, doubt, names, arrays))
    return Loop(engine, [arrays.get(name, np.float64) for name in names])


def _source(value: Term, doubt: Term, names: Sequence[str], arrays: Mapping[str, type]) -> str:
    listing = Listing()
    slots = [listing.emit(f"getelementptr ptr, ptr %inputs, i64 {i}") for i in range(len(names))]
    addresses = [listing.emit(f"load ptr, ptr {slot}") for slot in slots]
    before = len(listing.lines)
    inputs = []
    for name, address in zip(names, addresses, strict=True):
        if name in arrays:
            lanes = _loaded(listing, address, arrays[name])
        else:
            one = listing.emit(f"load <1 x double>, ptr {address}, align 1")
            spread = f"<1 x double> {one}, <1 x double> poison, <{WIDTH} x i32> zeroinitializer"
            lanes = listing.doubles(f"shufflevector {spread}")
        inputs.append(lanes.of_class())
    result, error = generate([value, doubt], names, writing_to(listing)).run(*inputs)
    met = error.compare("le", BUDGET)
    for requirement in listing.requirements:
        met = listing.emit(f"and {TRUTHS} {met}, {requirement}")
    return _LOOP.format(
        before="\n  ".join(listing.lines[:before]),
        body="\n  ".join(listing.lines[before:]),
        value=result,
        met=met,
        width=WIDTH,
        truths=TRUTHS,
    )


def _loaded(listing: Listing, array: str, kind: type) -> Lanes:
    place = listing.emit(f"getelementptr double, ptr {array}, i64 %index")
    for offset in _FETCHED_AHEAD:
        ahead = listing.emit(f"getelementptr i8, ptr {place}, i64 {offset}")
        listing.lines.append(f"call void @llvm.prefetch.p0(ptr {ahead}, i32 0, i32 3, i32 1)")
    if kind is np.float64:
        return listing.doubles(f"load {DOUBLES}, ptr {place}, align 1")
    whole = listing.emit(f"load {INTEGERS}, ptr {place}, align 1")
    lanes = listing.doubles(f"sitofp {INTEGERS} {whole} to {DOUBLES}")
    abs(lanes).require("lt", EXACT_INTEGERS)
    return lanes


def _engine(llvm: Any, source: str) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), jit=True
    )
    module = llvm.parse_assembly(source)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine
