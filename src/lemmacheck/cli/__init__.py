"""The command line: arguments to calls, with no logic of its own.

`main.py` dispatches, and `options.py` holds the flags that commands share. Each other file is a
command, with `add_arguments(parser)` and `run(arguments) -> int`, imported only when it is used.
"""
