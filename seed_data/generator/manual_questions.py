"""CODE_LOOKUP, TROUBLESHOOTING and CONCEPTUAL questions about the developer docs."""

from .manuals import DOMAIN
from .model import Claim, Mistake, Question, Reply, supported
from .products import FEATURES, PRODUCTS, Feature, Product
from .wording import fill, load, phrases


def manual_questions() -> list[Question]:
    """Every phrasing of every feature's questions, each put to a different product."""
    questions = []
    for feature in FEATURES:
        start = feature.position % len(PRODUCTS)
        products = PRODUCTS[start:] + PRODUCTS[:start]
        for make, queries in (
            (_setting_question, feature.setting.queries),
            (_problem_question, feature.problem.queries),
            (_concept_question, feature.concept.queries),
        ):
            questions += [make(product, feature, query) for product, query in zip(products, queries, strict=False)]
    return questions


def _setting_question(product: Product, feature: Feature, query: str) -> Question:
    slots = feature.slots(product)
    other = PRODUCTS[product.position - 1]
    facts = phrases("setting_facts", file="pages")
    option, wrong_default = fill(facts, slots | {"default": str(int(slots["default"]) * 5)})
    return Question(
        text=query.format_map(slots),
        type="CODE_LOOKUP",
        owner=product.name,
        domain=DOMAIN,
        topic=slots["topic"],
        fact=feature.fact(product, "setting"),
        subject=f"the {product.name} option that sets {slots['controls']}",
        required_facts=fill(facts, slots),
        expected_elements=[slots["option"], f"{slots['default']} {slots['unit']}"],
        answers=[fill(answer, slots) for answer in load("pages")["setting_answers"]],
        mistakes={
            Reply.WRONG_NUMBER: Mistake([Claim(option), Claim(wrong_default, "contradicted")]),
            Reply.WRONG_PRODUCT: Mistake(
                supported(fill(facts, feature.slots(other))), quotes=feature.fact(other, "setting")
            ),
        },
    )


def _problem_question(product: Product, feature: Feature, query: str) -> Question:
    slots, problem = feature.slots(product), feature.problem
    answer = fill(problem.answer, slots)
    return Question(
        text=query.format_map(slots),
        type="TROUBLESHOOTING",
        owner=product.name,
        domain=DOMAIN,
        topic=slots["topic"],
        fact=feature.fact(product, "problem"),
        subject=f"the cause of this {product.name} problem",
        required_facts=fill(problem.facts, slots),
        expected_elements=fill(problem.elements, slots),
        answers=[answer],
        mistakes={Reply.EMBELLISHED: Mistake([*supported(answer), Claim(problem.invented, "unsupported")])},
    )


def _concept_question(product: Product, feature: Feature, query: str) -> Question:
    slots, concept = feature.slots(product), feature.concept
    return Question(
        text=query.format_map(slots),
        type="CONCEPTUAL",
        owner=product.name,
        domain=DOMAIN,
        topic=slots["topic"],
        fact=feature.fact(product, "concept"),
        subject=f"the reasoning behind {product.name}'s approach to {slots['topic']}",
        required_facts=fill(concept.facts, slots),
        expected_elements=fill(concept.elements, slots),
        answers=[fill(concept.answer, slots)],
    )
