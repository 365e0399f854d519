"""The settings of storyboards."""

from dataclasses import dataclass

from ..settings import Settings, setting

MOST_PANELS = 500


@dataclass(frozen=True, kw_only=True)
class StoryInputs(Settings):
    problem: str = setting("", "Problem", "The PDDL problem, after its domain")
    board: str = setting("", "Board", "A TOML file of styles, captions, panel templates and art")
    direction: str = setting("", "Direction", "A second board, laid over the first, such as your cameras and captions")
    style: str = setting("", "Style", "The play style, one of the board's")
    set: str = setting("", "Set", "Your own level, with room markers, or a dungeon's folder, to stage the story in")
    saved: str = setting("", "Saved", "An earlier result.json or plan.txt, to check against the level and go on from")
    what_if: str = setting("", "What If", 'Changes with ";" between, such as "6: put phone in laundry; 20: wait"')


@dataclass(frozen=True, kw_only=True)
class LevelStorySettings(Settings):
    direction: str = setting("", "Direction", "A board for the level's story, such as one that casts your own figures")
    style: str = setting("", "Style", "The play style of the design's mission: normal, stealth or violent")


@dataclass(frozen=True, kw_only=True)
class StorySettings(Settings):
    search: str = setting(
        "fast",
        "Search",
        "How to find a solution",
        choices={
            "fast": "A good solution at once: greedy search with the FF heuristic",
            "optimal": "The cheapest solution, which can take long: A* with LM-cut",
            "realtime": "One move at a time, as a player finds the way: the paper's RTA*",
        },
    )
    solutions: int = setting(1, "Solutions", "How many different solutions to compare", minimum=1, maximum=20)
    draw: int = setting(1, "Draw Solution", "Which of the solutions becomes the storyboard", minimum=1, maximum=20)
    steps: int | None = setting(
        None,
        "Stop After",
        "Add at most this many steps; with 0, you choose each one",
        kind=int,
        minimum=0,
        suggestion=5,
    )
    states: int | None = setting(
        None, "Budget", "The most states that a search evaluates", kind=int, minimum=1, suggestion=100_000
    )
    analysis: str = setting(
        "auto",
        "Analysis",
        "How much to work out about the solution",
        choices={
            "auto": "Full analysis when pictures are drawn, and none when they are not",
            "none": "Only what each step makes possible",
            "chart": "Also the heuristic chart, key actions, subplans and the options at each step",
            "full": "Also the table of styles, and where the plan is fragile",
        },
    )


@dataclass(frozen=True, kw_only=True)
class PanelSettings(Settings):
    look: str = setting(
        "workbench",
        "Look",
        "How panels are drawn",
        choices={
            "workbench": "Rendered in 3D with outlines; flat where there is no Blender",
            "line-art": "Rendered in 3D with Grease Pencil lines, which is slower",
            "flat": "Composed in 2D without Blender",
        },
    )
    width: int = setting(960, "Width", "The width of a panel", minimum=320, maximum=3840, unit="px")
    paper: str = setting(
        "a4", "Paper", "The size of the PDF's pages", choices={"a4": "A4", "letter": "US Letter", "a3": "A3"}
    )
    seconds: float = setting(2.0, "Seconds", "How long the animatic holds a panel", minimum=0.2, maximum=30)
    every_step: bool = setting(False, "Every Step", "Draw each step of a walk or a wait, not one panel for them all")
    mp4: bool = setting(False, "Video", "Also write animatic.mp4, which needs Blender")
