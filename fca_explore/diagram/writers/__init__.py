"""A file for each picture format. Writers see only the scene."""
