"""Errors that a user can act on. Each message names the cause and, where there is one, the way out."""


class ChartloomError(Exception):
    """The base of every error that is shown without a traceback."""


class SetupError(ChartloomError):
    """The settings, credentials or machine are at fault, so no input can succeed: the job stops."""


class InputError(ChartloomError):
    """One input is damaged, encrypted or past a limit: it fails and the rest goes on."""


class UnsupportedInputError(InputError):
    """One input is of a type that is not read: it is skipped."""


class PartialReadWarning(UserWarning):
    """Some pages, pictures or archive members of an input could not be read, and the rest was."""
