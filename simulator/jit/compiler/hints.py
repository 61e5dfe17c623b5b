"""Passes a kernel's marks on to LLVM. They change its speed, and never its result."""

from typing import Any

from llvmlite import ir
from numba.core import analysis, lowering


class HintedLowering(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        function = self.func_ir.func_id.func
        if hasattr(function, "is_seldom"):
            self.function.attributes.add("noinline")
        self._lanes = getattr(function, "lanes", 0)

    def lower_block(self, block: Any) -> None:
        super().lower_block(block)
        if self._lanes and self._goes_round_again(block):
            self.builder.block.terminator.set_metadata("llvm.loop", self._loop_hint())

    def _goes_round_again(self, block: Any) -> bool:
        loops = analysis.compute_cfg_from_blocks(self.blocks).loops().values()
        return any(
            loop.header in block.terminator.get_targets()
            and any(self.blocks[label] is block for label in loop.body)
            for loop in loops
        )

    def _loop_hint(self) -> Any:
        """LLVM knows a loop's hints by their naming themselves first."""
        width = ["llvm.loop.vectorize.width", ir.IntType(32)(self._lanes)]
        hint = ir.MDValue(self.module, [], name=str(len(self.module.metadata)))
        hint.operands = hint, self.module.add_metadata(width)
        return hint
