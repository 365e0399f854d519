"""Levelsmith: level design tools for Blender. The engine imports without Blender."""


def register() -> None:
    from .addon import registration

    registration.register()


def unregister() -> None:
    from .addon import registration

    registration.unregister()
