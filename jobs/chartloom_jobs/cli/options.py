"""The flags that commands share. None means "not given", so that a config file's value stands."""

from typing import Annotated

from typer import Option

Out = Annotated[str | None, Option("--out", "-o", metavar="DEST", help="The folder or s3:// prefix to write.")]
Workers = Annotated[int | None, Option(metavar="N", help="How many inputs to work on at once. [default: one per CPU]")]
ConfigFile = Annotated[str | None, Option("--config", metavar="FILE", help="A YAML file of settings; flags win.")]
Prune = Annotated[bool | None, Option("--prune", help="Remove the rows of inputs that no longer exist.")]
RetryFailed = Annotated[
    bool | None, Option("--retry-failed", help="Work again on the inputs that failed, wholly or in part.")
]
Redo = Annotated[
    bool | None, Option("--redo", help="Work again on what other settings or another version of Chartloom made.")
]
PasswordEnv = Annotated[
    str | None, Option(metavar="NAME", help="The environment variable that holds the password of encrypted files.")
]
MaxTokensTotal = Annotated[
    int | None, Option(metavar="N", help="Stop, ready to resume, once the results in DEST have cost N tokens.")
]
Repair = Annotated[str | None, Option(metavar="ENGINE", help="A model that repairs scripts that fail their check.")]
