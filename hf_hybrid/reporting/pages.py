"""Self-contained HTML pages, each saved beside the JSON that it shows."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from .tables import format_percent, format_slice_title


def render_page(template: str, context: Mapping[str, Any], package: str = __package__) -> str:
    """Render a Jinja template with every value escaped.

    Args:
        template (`str`): The name of a file in the `templates` directory of `package`. It can extend `page.html`.
        context (`Mapping[str, Any]`): The template's variables.
        package (`str`): The package that contains the template.

    Returns:
        `str`: The HTML.
    """
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": format_percent, "slice_title": format_slice_title, "commas": "{:,}".format}
    return environment.get_template(template).render(context)


def write_page(directory: str | PathLike[str], name: str, content: Mapping[str, Any], html: str) -> None:
    """Write `<name>.json` and `<name>.html` to `directory`, which is normally that of `replace_directory`."""
    Path(directory).mkdir(parents=True, exist_ok=True)
    for suffix, text in [("json", json.dumps(content, indent=1, ensure_ascii=False) + "\n"), ("html", html)]:
        Path(directory, f"{name}.{suffix}").write_text(text, encoding="utf-8", errors="backslashreplace")
