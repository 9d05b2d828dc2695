"""Failures that are shown to the user as one line, never as a traceback."""


class WaypostError(Exception):
    """The request was sound, but could not be carried out."""


class InputError(WaypostError):
    """The user's input is unusable; the message names the cause."""
