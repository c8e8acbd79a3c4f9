"""The invented developer products, and what each calls the parts of a feature."""

from dataclasses import dataclass

from .wording import fill, load


@dataclass(frozen=True)
class Product:
    position: int
    name: str
    prefix: str
    client: str
    item: str
    container: str


@dataclass(frozen=True)
class Setting:
    controls: str
    unit: str
    options: list[str]
    defaults: list[int]
    usage: str
    note: str
    queries: list[str]


@dataclass(frozen=True)
class Problem:
    error: str
    symptom: str
    facts: list[str]
    answer: list[str]
    elements: list[str]
    invented: str
    queries: list[str]


@dataclass(frozen=True)
class Concept:
    lead: str
    facts: list[str]
    answer: list[str]
    elements: list[str]
    queries: list[str]


@dataclass(frozen=True)
class Feature:
    position: int
    title: str
    setting: Setting
    problem: Problem
    concept: Concept

    def fact(self, product: Product, aspect: str) -> str:
        return f"{product.name}/{self.title}/{aspect}"

    def slots(self, product: Product) -> dict[str, str]:
        """The values of the `{slots}` in this feature's wording."""
        names = {
            "product": product.name,
            "package": product.name.lower(),
            "client": product.client,
            "item": product.item,
            "items": f"{product.item}s",
            "container": product.container,
            "containers": f"{product.container}s",
            "topic": self.title.lower(),
            "option": self.setting.options[product.position],
            "default": str(self.setting.defaults[product.position]),
            "code": f"{product.prefix}-{1100 + 530 * product.position + 37 * self.position}",
        }
        wording = {
            "controls": self.setting.controls,
            "unit": self.setting.unit,
            "usage": self.setting.usage,
            "note": self.setting.note,
            "error": self.problem.error,
            "symptom": self.problem.symptom,
        }
        return names | dict(zip(wording, fill(wording.values(), names), strict=True))


PRODUCTS = [Product(n, **row) for n, row in enumerate(load("products")["rows"])]
FEATURES = [
    Feature(n, row["title"], Setting(**row["setting"]), Problem(**row["problem"]), Concept(**row["concept"]))
    for n, row in enumerate(load("features")["rows"])
]
