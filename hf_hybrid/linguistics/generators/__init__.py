"""The built-in generators. Each one writes new sentences, which contain nothing of a user's row."""

from .aspects import AspectTemplate
from .base import SentenceGenerator
from .code_mixed import CodeMixedTemplate
from .constructions import ContrastTemplate, NegationTemplate
from .exemplar import Exemplar
from .informal import Informal
from .polysemy import PolysemyTemplate
from .sarcasm import SarcasmTemplate

__all__ = ["GENERATORS", "SentenceGenerator"]

GENERATORS: dict[str, SentenceGenerator] = {
    generator.name: generator
    for generator in (
        *(NegationTemplate(), ContrastTemplate(), SarcasmTemplate(), PolysemyTemplate(), Informal(), Exemplar()),
        *(AspectTemplate(), CodeMixedTemplate()),
    )
}
