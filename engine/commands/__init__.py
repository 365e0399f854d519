"""The jobs that the command line and the add-on run: settings in, files out."""
