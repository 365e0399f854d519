"""The files of a storyboard, by the names that the engine and Blender share."""

PANEL_FOLDER, SHEET_FILE, VIDEO_FILE = "panels", "storyboard.pdf", "animatic.mp4"
CASTING_FILE = "casting.toml"
STAGE_FILE = "stage.json"
"""Every shot, and what could be moved in it."""
THUMBNAIL_FILE = "thumbnails.npy"
FRAMES_A_SECOND = 24
