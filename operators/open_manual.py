from pathlib import Path
from typing import Any

import bpy

_ROOT = Path(__file__).resolve().parent.parent


def page_file(page: str) -> Path:
    """A zip has the manual as web pages, and a checkout has their sources."""
    built = _ROOT / "docs" / f"{page}.html"
    return built if built.is_file() else _ROOT / "docs" / f"{page}.md"


class LEVELSMITH_OT_open_manual(bpy.types.Operator):
    """Open this panel's page of the manual in your web browser"""

    bl_idname = "levelsmith.open_manual"
    bl_label = "Manual"

    page: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Page", description="The name of the manual's page", default="first-level", options={"HIDDEN"}
    )

    def execute(self, context: bpy.types.Context) -> set[Any]:
        path = page_file(self.page)
        if not path.is_file():
            self.report({"ERROR"}, f'The manual has no page "{self.page}"; install Levelsmith from its zip again.')
            return {"CANCELLED"}
        bpy.ops.wm.url_open(url=path.as_uri())
        return {"FINISHED"}
