"""The XML of the SemEval aspect sentiment tasks, 2014 to 2016."""

from collections.abc import Iterator
from xml.etree import ElementTree

from ...errors import InputError
from .. import limits
from ..records import Cells, Record, Source


def read_semeval(source: Source) -> Iterator[Record]:
    """Yield one record per aspect term or opinion target. See also `Source.keep_all_sentences`."""
    for number, sentence in enumerate(_read_sentences(source), 1):
        cells = {"id": sentence.get("id"), "text": sentence.findtext("text")}
        terms = [_parse_term(element) for element in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion"))]
        terms = [term for term in terms if term["aspect"] not in (None, "NULL")]
        if source.keep_all_sentences:
            terms = [term | {"label": None} if term["label"] == "conflict" else term for term in terms]
            terms = terms or [dict.fromkeys(("aspect", "aspect_start", "label"))]
        source.counts["sentences with no aspect term skipped"] += not terms
        for term in terms:
            if term["label"] == "conflict":
                source.counts["aspects labelled conflict skipped, as in published results"] += 1
            else:
                yield f"sentence {number}", cells | term


def _parse_term(element: ElementTree.Element) -> Cells:
    start = element.get("from", "")
    return {
        "aspect": element.get("term", element.get("target")),
        "aspect_start": int(start) if start.isdecimal() else None,
        "label": element.get("polarity"),
    }


def _read_sentences(source: Source) -> Iterator[ElementTree.Element]:
    depth = 0
    try:
        for event, element in ElementTree.iterparse(source.path, events=("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.MAX_NESTING_DEPTH:
                raise limits.build_limit_error(source.name, limits.MAX_NESTING_DEPTH, "levels of nesting")
            if event == "end" and element.tag == "sentence":
                yield element
                element.clear()
    except (ElementTree.ParseError, LookupError) as error:
        raise InputError(f"{source.name} is not valid XML: {error}") from error
