"""Check an audit report against thresholds."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..data.slice_names import ATTACK, VARIANT_TYPES, SliceType, get_slice_type


def breaches(
    report: Mapping[str, Any], minima: Mapping[str, float], maxima: Mapping[str, float] | None = None
) -> list[str]:
    """List the thresholds that the models of an audit violate. A value that was not measured is a violation.

    Args:
        report (`Mapping[str, Any]`): The result of `audit`, or the content of a report.json.
        minima (`Mapping[str, float]`): The lowest allowed value of each score, such as `"accuracy"` or `"stability"`.
        maxima (`Mapping[str, float]`, *optional*): The highest allowed error rate of each slice. The key `""` applies
            to every rule's variants, and `"attack"` to the success rate of the attack.

    Returns:
        `list[str]`: One message per violation. It is empty if every model passes.

    Example:

    ```python
    assert not breaches(report, {"accuracy": 0.9}, {"": 0.3, "channel=email": 0.15})
    ```
    """
    return [
        f"{model['name']}: {violation}"
        for model in report["models"]
        for violation in (*_check_minima(model, minima), *_check_maxima(model, dict(maxima or {})))
    ]


def _check_minima(model: Mapping[str, Any], minima: Mapping[str, float]) -> Iterator[str]:
    for key, minimum in minima.items():
        if model.get(key) is None:
            yield f"{key} was not measured"
        elif model[key] < minimum:
            yield f"{key} is {model[key]:.4f}, below {minimum:g}"


def _check_maxima(model: Mapping[str, Any], maxima: dict[str, float]) -> Iterator[str]:
    rates = {name: scores["rate"] for name, scores in model["slices"].items() if scores["count"]}
    if "" in maxima:
        variant_slices = [name for name in rates if get_slice_type(name) in VARIANT_TYPES]
        maxima = dict.fromkeys(variant_slices or ["any rule"], maxima.pop("")) | maxima
    if model.get(ATTACK, {}).get("count"):
        rates[ATTACK] = model[ATTACK]["success_rate"]
    for name, maximum in maxima.items():
        if name not in rates:
            has_column = get_slice_type(name) is SliceType.COLUMN
            candidates = [other for other in rates if (get_slice_type(other) is SliceType.COLUMN) == has_column]
            yield f"{name!r} was not measured. The slices include {', '.join(candidates)}"
        elif rates[name] > maximum:
            yield f"the error rate on {name} is {rates[name]:.4f}, above {maximum:g}"
