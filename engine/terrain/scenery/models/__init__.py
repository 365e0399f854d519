"""The bundled plants and buildings, in one style. Each faces -Y, and stands on Z = 0."""
