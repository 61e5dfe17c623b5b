"""Commands written so that the user can paste them into their own shell."""

import os
import re
import shlex

VERBATIM = "--%"
"""PowerShell passes on what follows this as cmd.exe would. `balance` itself ignores it."""

_PLAIN = re.compile(r"--[\w-]+|(?!-)[\w./\\:+-]+")
_ALTERED_BY_POWERSHELL = re.compile('["$`\u201c\u201d\u201e]|^$')


def pasteable(*words: object, windows: bool = os.name == "nt") -> str:
    """For a POSIX shell or, on Windows, for both cmd.exe and PowerShell."""
    texts = [str(word) for word in words if word != VERBATIM]
    if not windows:
        return shlex.join(texts)
    quoted = [text if _PLAIN.fullmatch(text) else _in_double_quotes(text) for text in texts]
    if any(map(_ALTERED_BY_POWERSHELL.search, texts)):
        quoted.insert(1, VERBATIM)
    return " ".join(quoted)


def _in_double_quotes(text: str) -> str:
    """Windows takes backslashes as escapes only before a quote."""
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""') + '"'
