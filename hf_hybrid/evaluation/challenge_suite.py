"""The bundled challenge suite: model-labelled sentences with negation, sarcasm and polysemy, and their controls."""

import json
from importlib.resources import files

from ..data.slice_names import CHALLENGE_PREFIX
from ..linguistics.rules.base import Example

POLARITIES = {"negative": -1, "positive": 1}


def load_challenge() -> tuple[list[Example], list[str]]:
    """Return the suite's examples, with their polarities, and the slice name of each."""
    resources = sorted((files(__package__) / "challenge").iterdir(), key=lambda resource: resource.name)
    rows = [json.loads(line) for resource in resources for line in resource.read_bytes().splitlines()]
    examples = [Example(row["text"], POLARITIES[row["label"]]) for row in rows]
    return examples, [CHALLENGE_PREFIX + row["phenomenon"] + ("_control" if row["control"] else "") for row in rows]
