"""What an artist can choose about a level's export."""

from dataclasses import dataclass

from ..settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class EngineSettings(Settings):
    engine: str = setting(
        "gltf",
        "Engine",
        "The game engine that the level is exported for",
        choices={
            "gltf": "A glTF file for any engine, with markers in its extras",
            "godot": "A glTF file whose names Godot turns into bodies and a navigation mesh",
            "unreal": "An FBX file for each module, with UCX collision, and a list of where they stand",
            "unity": "One FBX file",
        },
    )


@dataclass(frozen=True, kw_only=True)
class ExportSettings(EngineSettings):
    export: bool = setting(False, "Export", "Also write the level for a game engine, in the folder `export`")

    @property
    def is_wanted(self) -> bool:
        """Naming an engine is asking for an export."""
        return self.export or self.engine != EngineSettings.engine
