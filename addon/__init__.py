"""What joins the engine to Blender: registration, properties and background jobs."""
