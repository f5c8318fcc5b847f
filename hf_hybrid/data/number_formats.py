"""Numbers and dates that remember their spreadsheet format, so that they can be written back as they looked."""

import datetime
from typing import Any


class _Int(int):
    pass


class _Float(float):
    pass


class _Datetime(datetime.datetime):
    pass


class _Time(datetime.time):
    pass


class _Timedelta(datetime.timedelta):
    pass


def attach_number_format(value: Any, number_format: str | None) -> Any:
    """Return a value that equals `value`, and from which `get_number_format` recovers `number_format`."""
    if number_format in (None, "General") or isinstance(value, bool):
        return value
    formatted: Any
    match value:
        case int():
            formatted = _Int(value)
        case float():
            formatted = _Float(value)
        case datetime.datetime():
            formatted = _Datetime.fromisoformat(value.isoformat())
        case datetime.time():
            formatted = _Time.fromisoformat(value.isoformat())
        case datetime.timedelta():
            formatted = _Timedelta(value.days, value.seconds, value.microseconds)
        case _:
            return value
    formatted.number_format = number_format
    return formatted


def get_number_format(value: object) -> str | None:
    """Return the format of a value that was read from a spreadsheet, such as `00000` or `0%`, or `None`."""
    return getattr(value, "number_format", None)


def apply_number_format(value: Any) -> Any:
    """Return a zero-padded integer or a date as the string that a spreadsheet reads back. Others are unchanged."""
    number_format = get_number_format(value) or ""
    if isinstance(value, int) and set(number_format) == {"0"}:
        return str(value).zfill(len(number_format))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00") if number_format and "h" not in number_format else str(value)
    return value
