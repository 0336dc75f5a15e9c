"""Writing to a terminal: text from a repository must never act as a control sequence."""

import io
import os
import sys
import time

_CONTROLS = {
    code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
    for code in (
        *range(9),
        *range(10, 32),
        *range(0x7F, 0xA0),
        0x061C,
        0x200E,
        0x200F,
        *range(0x2028, 0x202F),
        *range(0x2066, 0x206A),
    )
}
_CONTROLS.update({0xDC00 + byte: f"\\x{byte:02x}" for byte in range(0x80, 0x100)})
_QUOTED = {**_CONTROLS, 9: "\\t", 10: "\\n", 13: "\\r", ord('"'): '\\"', ord("\\"): "\\\\"}
_QUIET_SECONDS, _REDRAW_SECONDS = 0.7, 0.1


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8", errors="backslashreplace", newline="\n", write_through=False
            )


def safe(text: str) -> str:
    return text.translate(_CONTROLS)


def quoted(path: str) -> str:
    """In quotes, with escapes, if it holds anything that would break a line of output."""
    escaped = path.translate(_QUOTED)
    return path if escaped == path else f'"{escaped}"'


def complain(level: str, message: str) -> None:
    if level == "hint" and os.environ.get("GIT_ADVICE", "").lower() in ("0", "false", "no", "off"):
        return
    sys.stdout.flush()
    print(f"{level}: {safe(message)}", file=sys.stderr, flush=True)


class ProgressLine:
    """One line on stderr that appears only if the work turns out to be long."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._shown = ""

    def __call__(self, activity: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done == total and self._shown:
            self._draw("")
        elif done < total and now >= self._due:
            self._due = now + _REDRAW_SECONDS
            self._draw(f"{activity}: {100 * done // total}% ({done}/{total})")

    def _draw(self, text: str) -> None:
        sys.stderr.write(f"\r{text.ljust(len(self._shown))}\r")
        sys.stderr.flush()
        self._shown = text
