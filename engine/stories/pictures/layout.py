"""The files of a storyboard, by the names that the engine and Blender share."""

PANEL_FOLDER, SHEET_FILE, VIDEO_FILE = "panels", "storyboard.pdf", "animatic.mp4"
STAGE_FILE = "stage.json"
"""Every shot, and what could be moved in it."""
THUMBNAIL_FILE = "thumbnails.npy"
ORDER_FILE, REFUSAL_FILE = "order.json", "refusal.txt"
"""What a Blender is asked to render, and why it would not."""
FRAMES_A_SECOND = 24
