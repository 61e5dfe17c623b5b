"""The subcommands of `balance`: each module has a `command`, and imports the rest when it runs."""
