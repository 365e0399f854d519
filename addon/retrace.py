"""Tracing from within another operator, so that its change of settings shows at once."""

from typing import Any

import bpy


def trace(operator: bpy.types.Operator, interactive: bool) -> set[Any]:
    """The trace makes the one undo step. It runs in the background only if the artist started the operator."""
    operators: Any = bpy.ops
    try:
        operators.levelsmith.trace_plan("INVOKE_DEFAULT" if interactive else "EXEC_DEFAULT")
    except RuntimeError as error:
        operator.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"CANCELLED"}
    return {"FINISHED"}
