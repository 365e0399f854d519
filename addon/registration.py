"""Adding Levelsmith to Blender, and taking it out again."""

from typing import Any

import bpy

from ..operators import (
    audit_level,
    build_level,
    build_walls,
    check_sculpt,
    correct_casting,
    correct_view,
    design_files,
    draw_design,
    draw_world,
    edit_design,
    edit_dungeon,
    edit_kit,
    edit_plan,
    edit_quest,
    edit_tiles,
    edit_world,
    export_level,
    export_terrain,
    generate_dungeon,
    generate_terrain,
    import_files,
    join_terrain,
    keep_run,
    kit_files,
    load_variant,
    make_grid,
    mark_level,
    open_manual,
    pick_floor,
    pick_place,
    play_design,
    play_level,
    question_story,
    restore_settings,
    roll_terrain,
    scatter_terrain,
    set_scale,
    show_tour,
    snap_modules,
    tell_story,
    tour_map,
    trace_plan,
    use_grid,
    use_sample,
    view_story,
    world_files,
)
from ..panels import (
    audits,
    casting,
    design_advice,
    designs,
    dungeons,
    games,
    grids,
    kits,
    levels,
    maps,
    menus,
    quests,
    results,
    scenery,
    stories,
    story_analysis,
    terrain,
    tiles,
    tours,
    world_editor,
)
from ..panels.work import LEVELSMITH_PT_work
from . import name_tags, properties, work
from .batches.variants import forget_thumbnails
from .designs import tool, undoing
from .designs import watching as design_watching
from .dungeons import lamps, sampling, thumbnails
from .jobs.child_blender import run_command_line
from .jobs.running import runner
from .scenery import following
from .stories import watching
from .terrain import world_nodes

_CLASSES = (
    *world_nodes.CLASSES,
    *generate_terrain.CLASSES,
    *check_sculpt.CLASSES,
    roll_terrain.LEVELSMITH_OT_roll_terrain,
    roll_terrain.LEVELSMITH_OT_lock_terrain,
    *scatter_terrain.CLASSES,
    export_terrain.LEVELSMITH_OT_export_terrain,
    *world_files.CLASSES,
    edit_world.LEVELSMITH_OT_edit_world,
    *draw_world.CLASSES,
    generate_dungeon.LEVELSMITH_OT_generate_dungeon,
    generate_dungeon.LEVELSMITH_OT_roll_dungeon,
    edit_dungeon.LEVELSMITH_OT_pin_rooms,
    edit_dungeon.LEVELSMITH_OT_make_dungeon_real,
    edit_dungeon.LEVELSMITH_OT_show_ceilings,
    edit_dungeon.LEVELSMITH_OT_show_result,
    edit_dungeon.LEVELSMITH_OT_draw_graph,
    *design_files.CLASSES,
    play_design.LEVELSMITH_OT_play_design,
    *draw_design.CLASSES,
    undoing.LEVELSMITH_OT_store_dungeon,
    *edit_design.CLASSES,
    *build_level.CLASSES,
    export_level.LEVELSMITH_OT_export_level,
    play_level.LEVELSMITH_OT_play_level,
    *keep_run.CLASSES,
    *audit_level.CLASSES,
    *mark_level.CLASSES,
    *join_terrain.CLASSES,
    load_variant.LEVELSMITH_OT_load_variant,
    *kit_files.CLASSES,
    *edit_tiles.CLASSES,
    *edit_plan.CLASSES,
    edit_kit.LEVELSMITH_OT_check_kit,
    edit_kit.LEVELSMITH_OT_show_object,
    edit_kit.LEVELSMITH_OT_add_marker,
    snap_modules.LEVELSMITH_OT_show_connectors,
    snap_modules.LEVELSMITH_OT_attach_module,
    snap_modules.LEVELSMITH_OT_cycle_module,
    *tell_story.CLASSES,
    *question_story.CLASSES,
    *view_story.CLASSES,
    *edit_quest.CLASSES,
    *correct_casting.CLASSES,
    trace_plan.LEVELSMITH_OT_trace_plan,
    *import_files.CLASSES,
    *menus.CLASSES,
    use_sample.LEVELSMITH_OT_use_sample,
    pick_floor.LEVELSMITH_OT_pick_floor,
    set_scale.LEVELSMITH_OT_measure_map,
    set_scale.LEVELSMITH_OT_set_scale,
    correct_view.LEVELSMITH_OT_correct_view,
    build_walls.LEVELSMITH_OT_build_walls,
    pick_place.LEVELSMITH_OT_pick_start,
    pick_place.LEVELSMITH_OT_pick_end,
    pick_place.LEVELSMITH_OT_add_visit,
    tour_map.LEVELSMITH_OT_walk_through,
    *show_tour.CLASSES,
    tour_map.LEVELSMITH_OT_tour_map,
    restore_settings.LEVELSMITH_OT_restore_settings,
    open_manual.LEVELSMITH_OT_open_manual,
    LEVELSMITH_PT_work,
    *designs.CLASSES,
    *design_advice.CLASSES,
    levels.LEVELSMITH_PT_level,
    levels.LEVELSMITH_PT_level_options,
    maps.LEVELSMITH_PT_map,
    maps.LEVELSMITH_PT_tracing,
    maps.LEVELSMITH_PT_view,
    maps.LEVELSMITH_PT_rooms,
    maps.LEVELSMITH_PT_walls,
    make_grid.LEVELSMITH_OT_make_grid,
    *use_grid.CLASSES,
    grids.LEVELSMITH_PT_grid,
    grids.LEVELSMITH_PT_grid_options,
    terrain.LEVELSMITH_PT_terrain,
    *scenery.CLASSES,
    terrain.LEVELSMITH_PT_terrain_edits,
    terrain.LEVELSMITH_PT_terrain_ground,
    terrain.LEVELSMITH_PT_terrain_options,
    terrain.LEVELSMITH_PT_region_graph,
    dungeons.LEVELSMITH_PT_dungeon,
    dungeons.LEVELSMITH_PT_dungeon_options,
    kits.LEVELSMITH_MT_asset_libraries,
    kits.LEVELSMITH_PT_kit,
    *tiles.CLASSES,
    dungeons.LEVELSMITH_PT_snapping,
    *tours.CLASSES,
    games.LEVELSMITH_PT_game,
    *audits.CLASSES,
    games.LEVELSMITH_PT_markers,
    games.LEVELSMITH_PT_player,
    *stories.CLASSES,
    *story_analysis.CLASSES,
    *quests.CLASSES,
    *casting.CLASSES,
    world_editor.LEVELSMITH_PT_world,
    world_editor.LEVELSMITH_PT_region_type,
    levels.LEVELSMITH_PT_batch,
    results.LEVELSMITH_PT_results,
)
_commands: list[Any] = []


def register() -> None:
    properties.register()
    work.register()
    for item in _CLASSES:
        bpy.utils.register_class(item)
    bpy.types.TOPBAR_MT_file_import.append(menus.draw_import)
    bpy.types.TOPBAR_MT_file_export.append(menus.draw_export)
    bpy.types.NODE_MT_add.append(world_editor.draw_add_menu)
    watching.start()
    tool.register()
    design_watching.start()
    following.start()
    name_tags.start()
    lamps.start()
    _commands.append(bpy.utils.register_cli_command("levelsmith", run_command_line))


def unregister() -> None:
    runner.shut_down()
    lamps.stop()
    name_tags.stop()
    following.stop()
    design_watching.stop()
    tool.unregister()
    watching.stop()
    sampling.stop()
    thumbnails.forget()
    forget_thumbnails()
    bpy.utils.unregister_cli_command(_commands.pop())
    bpy.types.TOPBAR_MT_file_import.remove(menus.draw_import)
    bpy.types.TOPBAR_MT_file_export.remove(menus.draw_export)
    bpy.types.NODE_MT_add.remove(world_editor.draw_add_menu)
    for item in reversed(_CLASSES):
        bpy.utils.unregister_class(item)
    work.unregister()
    properties.unregister()
