"""Each product's developer docs: five documents with one page for each feature."""

from dataclasses import dataclass

from .model import Document, Passage
from .products import FEATURES, PRODUCTS, Feature, Product
from .wording import fill, phrases

DOMAIN = "developer docs"
_ASPECTS = ("setting", "problem", "concept")


@dataclass(frozen=True)
class _Manual:
    key: str
    title: str
    states: str
    touches: tuple[str, ...] = ()


_MANUALS = [
    _Manual("guide", "concepts guide", "concept", touches=("setting", "problem")),
    _Manual("reference", "Python client reference", "setting"),
    _Manual("troubleshooting", "troubleshooting guide", "problem"),
    _Manual("recipe", "cookbook", "setting"),
    _Manual("support", "support knowledge base", "problem"),
]


def manual_documents(product: Product) -> list[Document]:
    return [
        Document(
            f"{product.name.lower()}-{manual.key}",
            f"{product.name} {manual.title}",
            product.name,
            DOMAIN,
            [_page(product, feature, manual) for feature in FEATURES],
        )
        for manual in _MANUALS
    ]


def _page(product: Product, feature: Feature, manual: _Manual) -> Passage:
    # Products share a feature's reasons and cures, so one product's page half answers another's question. Only
    # option names and defaults differ enough for another product's page to be plainly not relevant.
    blurs = tuple(
        feature.fact(other, aspect)
        for other in PRODUCTS
        for aspect in _ASPECTS
        if other is product or not aspect == manual.states == "setting"
    )
    return Passage(
        feature.title,
        _text(product, feature, manual.key),
        states=(feature.fact(product, manual.states),),
        touches=tuple(feature.fact(product, aspect) for aspect in manual.touches),
        blurs=blurs,
    )


def _text(product: Product, feature: Feature, kind: str) -> str:
    slots = feature.slots(product)
    if kind == "guide":
        lead, *facts = fill([feature.concept.lead, *feature.concept.facts], slots)
        return f"{lead}\n\n{' '.join(facts)}"
    example = int(slots["default"]) * 2
    package = slots["package"]
    setup = f"import {package}\n\nclient = {package}.{product.client}({slots['option']}={example})"
    blocks = {
        "snippet": f"```python\n{setup}\n{slots['usage']}\n```",
        "trace": f"```\n{package}.errors.{slots['error']} [{slots['code']}]\n```",
        "facts": " ".join(fill(feature.problem.facts, slots)),
        "answer": " ".join(fill(feature.problem.answer, slots)),
    }
    layouts = phrases(kind, file="pages")
    return layouts[product.position % len(layouts)].format_map(slots | blocks)
