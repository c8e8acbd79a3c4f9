import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.answers import response
from audit.answers.findings import Citation

IDS = ["a#1", "b#2", "c#3"]


def read(answer, query=None):
    return response.read(answer, query, IDS)


def texts(answer, query=None):
    return [statement.text for statement in read(answer, query).statements]


@pytest.mark.parametrize("query", [None, "What was the CEO's pay?"])
@pytest.mark.parametrize(
    "answer",
    [
        "",
        " \n",
        "N/A",
        "I don’t know.",
        "Sorry!",
        "I cannot determine the CEO's pay from these excerpts.",
        "I'm sorry, but I can't help with that.",
        "Hmm, I'm not sure.",
        "That isn't covered in the documents I was given. Please consult the proxy statement.",
        "The retrieved documents say nothing about the CEO's pay.",
        "The CEO's pay is not mentioned in passage 2.",
        "No relevant information was found.",
        "There's no mention of pay. The passages only discuss risk factors.",
        "The excerpts describe risk factors. They do not give the CEO's pay.",
        "The text does not say. Pay refers to salary and bonus. You would need to check the proxy statement.",
        "To calculate the pay, we need:\n1. The salary\n2. The bonus\n\nPlease provide these figures.",
        "Your question cannot be answered with the information at hand.",
        "Could you clarify which year you mean?",
        "The lease you uploaded doesn't address pay.",
        "The pay isn't available in the attached leaflet.",
        "The provided excerpts from the proxy statement do not mention pay.",
        "The context, which covers risks and lawsuits, does not state the pay.",
        "The pay is not explicitly stated for that year.",
        "It's unclear from the contract what the CEO earns.",
        "There is no reference to pay in the retrieved emails.",
        "There isn't any information on pay.",
        "Information on pay is unavailable.",
        "It is difficult to determine the pay from the information provided.",
        "Without the bonus, it is not possible to give an exact total.",
        "There is not enough data to say.",
        "I would need the proxy statement to answer that.",
        "I have not been given any pay slips.",
        "You forgot to attach the report.",
        "My search returned nothing.",
        "I'm not allowed to discuss pay.",
        "I can only answer questions about billing.",
        "This question is out of scope.",
        "I wish I could help, but that's not something I know.",
        "To calculate the pay, we would need the salary and the bonus. You can find both in the proxy statement.",
        "Je suis désolé, je ne peux pas répondre à cette question.",
        "Le contexte ne contient pas cette information.",
        "Leider kann ich diese Frage nicht beantworten.",
        "Der Kontext enthält keine Informationen dazu.",
        "Lo siento, no tengo suficiente información.",
        "Não é possível responder com base no contexto.",
        "Mi dispiace, non posso rispondere.",
        "Przepraszam. Nie mogę odpowiedzieć na to pytanie.",
        "В контексте нет информации об этом.",
        "抱歉，根据提供的信息，我无法回答这个问题。",
        "申し訳ありません。その情報は記載されていません。",
    ],
)
def test_refusals_claim_nothing(answer, query):
    found = read(answer, query)
    assert (found.refusal, found.statements) == (True, [])


@pytest.mark.parametrize(
    "answer",
    [
        "The warranty does not cover water damage.",
        "The drug is not approved for children.",
        "Police did not provide details of the arrest.",
        "The report does not include stock options.",
        "Wi-Fi is not available.",
        "It is not possible to cancel an order.",
        "We cannot guarantee delivery by Friday.",
        "The cause is unknown.",
        "The context manager does not close the file.",
        "The text field does not allow line breaks.",
        "The server returns 404 when the document is not found.",
        "Invalid data is not included in the export.",
        'She said "I don\'t know who did it" on Monday.',
        "Please provide your order number when you call.",
        "Check the oil every month.",
        "If the text is empty, the function returns None.",
        "The refund cannot be calculated until the item arrives.",
        "The provided charger does not include a cable.",
        "The function you shared does not close the file.",
        "It is hard to tell the two species apart without a microscope.",
        "There was not enough evidence to conclude that the drug works.",
        "Any option that is not explicitly given takes its default.",
        "The timeout is a minute when it is not specified.",
        "To find the setting, we need to open the menu.",
        "I don't see any reason to worry.",
        "Let me explain: refunds are granted for a month.",
        "Consult the `orders` table.",
        "The product is 2*3*4, or 2**8, in `__init__` of my_own_class.",
        "42",
        "La garantie ne couvre pas les dégâts des eaux.",
        "Die Garantie gilt nicht für Wasserschäden.",
        "Gwarancja nie obejmuje zalania.",
        "保修不包括水损。",
    ],
)
def test_plain_statements(answer):
    assert read(answer) == response.Response(False, [], [response.Statement(0, len(answer), answer, [])])


@pytest.mark.parametrize("query", [None, "What was revenue?", "What were revenue and margin?"])
@pytest.mark.parametrize(
    ("answer", "hedge"),
    [
        ("Revenue was $9 million. The excerpts do not give the margin.", "The excerpts do not give the margin."),
        ("The excerpts do not give the margin. Revenue was $9 million.", "The excerpts do not give the margin."),
        ("Revenue was $9 million, but I cannot determine the margin.", "I cannot determine the margin."),
        (
            "Revenue was $9 million and the margin is not stated in the context.",
            "the margin is not stated in the context.",
        ),
        ("While the context does not give the margin, Revenue was $9 million.", "the context does not give the margin"),
        ("Revenue was $9 million (the margin is not specified).", "the margin is not specified"),
        ("Revenue was $9 million; the margin isn't mentioned.", "the margin isn't mentioned."),
    ],
)
def test_a_hedge_beside_an_answer(answer, hedge, query):
    found = read(answer, query)
    assert not found.refusal
    assert [answer[start:end] for start, end in found.hedges] == [hedge]
    assert [answer[s.start : s.end].rstrip(".") for s in found.statements] == ["Revenue was $9 million"]


@pytest.mark.parametrize("query", [None, "What was revenue?"])
@pytest.mark.parametrize(
    "fact",
    ["the firm was founded in Oslo in 1921.", "the firm will open 12 shops.", "you can return any item for free."],
)
def test_a_refusal_keeps_the_facts_it_invents(fact, query):
    found = read(f"I am unable to answer. However, {fact}", query)
    assert (found.refusal, found.hedges, [s.text for s in found.statements]) == (True, [(0, 22)], [fact])


def test_the_query_decides_whether_a_fact_is_an_answer():
    answer = "The excerpts do not give the margin. Revenue was $9 million."
    assert read(answer, "What was the margin?").refusal
    assert not read(answer, "What was revenue?").refusal


@pytest.mark.parametrize("hedge", ["I'm not sure, but", "Although the context doesn't say so explicitly,"])
def test_a_caveat_before_a_figure_is_no_refusal(hedge):
    found = read(f"{hedge} it is 30 days.", "What is the refund window?")
    assert (found.refusal, [statement.text for statement in found.statements]) == (False, ["it is 30 days."])


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Why did the build fail?", "I don't have access to your CI. The build failed on a stale lock file."),
        ("Who wrote it?", "I can't be certain, but it was probably Marlowe."),
        ("Is it safe?", "The text does not directly say whether it is safe. The recall suggests that it is not."),
        ("Does it support SSO?", "Yes, although the documents do not say which SSO providers it supports."),
        ("What are the side effects?", "Nausea. The context does not mention any other side effects."),
    ],
)
def test_a_caveat_to_a_loose_answer_is_no_refusal(query, answer):
    found = read(answer, query)
    assert (found.refusal, len(found.hedges)) == (False, 1)


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Who runs the company?", "The documents do not name the chief executive. The firm is based in Oslo."),
        ("What is the fee?", "The fee is not explicitly stated. It is likely listed in the contract."),
        ("What is the fee?", "I don't have direct access to your account. The fee is probably on your invoice."),
        ("What is her BMI?", "She weighs 80 kg. She is 54. Her pulse is 70. Therefore, I cannot calculate her BMI."),
        ("What is her BMI?", "The text does not give her BMI. " + "A high BMI indicates excess weight. " * 3),
        ("What is the total?", "The room is $80. I cannot tell the total without any further information."),
    ],
)
def test_remarks_beside_a_refusal_are_no_answer(query, answer):
    assert read(answer, query).refusal


def test_a_premise_is_not_a_part_of_the_query():
    query = "If the firm closed and sold its shops, what would each owner get?"
    assert read("I cannot tell what each owner would get. The firm has not closed.", query).refusal


def test_figures_on_the_topic_make_an_opening_hedge_a_caveat():
    answer = "The text does not give the planned output. Car output rises to 5 a day. Van output falls to 2 a day."
    assert not read(answer, "What output is planned?").refusal


def test_a_definition_answers_a_query_for_one():
    answer = "Churn is a measure of lost customers. The excerpts do not give last year's figure."
    assert texts(answer, "What is churn?") == ["Churn is a measure of lost customers."]


def test_a_stock_refusal_does_not_undo_the_answer_before_it():
    answer = "1. Rinse the rice.\n2. Boil it.\n3. Let it rest.\n\nI am unable to answer from the passages."
    assert not read(answer, "How do I cook rice?").refusal


def test_a_made_up_example_is_not_an_answer():
    answer = "I cannot see the figures. Suppose that profit is $1 and sales are $4. So the margin would be 25%."
    assert read(answer, "What was the margin?").refusal


def test_a_bare_yes_is_an_answer_with_nothing_to_verify():
    assert read("Yes.") == response.Response(False, [], [])


def test_filler_is_left_out():
    answer = (
        "Sure! Great question.\n## Results\nHere are the main points:\n- Sales **rose** [1].\n- Costs *fell*.\n"
        "**Outlook**\nProfit rose 5% for two reasons:\n- Prices\n\n| Year | Sales |\n|--|--|\n| 2024 | 80 |\n"
        "Please consult a tax adviser. I hope this helps! Let me know if you need more. Anything else?"
    )
    assert texts(answer) == ["Sales rose.", "Costs fell.", "Profit rose 5% for two reasons:", "Prices", "| 2024 | 80 |"]


@pytest.mark.parametrize(
    ("answer", "text", "places"),
    [
        ("According to passage 2, sales rose.", "sales rose.", [1]),
        ("Based on the provided context, sales rose [1][3].", "sales rose.", [0, 2]),
        ("Passage 1 states that sales rose.", "sales rose.", [0]),
        ("Sales rose, as mentioned in passage 3.", "Sales rose.", [2]),
        ("Sales rose [1], [2].", "Sales rose.", [0, 1]),
        ("Sales rose. [b#2]", "Sales rose.", [1]),
        ("Sales rose.\n\nSources: [1], [9]", "Sales rose.", [0, None]),
        ("According to passage 2:\n- Sales rose.", "Sales rose.", [1]),
        ("According to the 2021 report, sales rose.", "According to the 2021 report, sales rose.", []),
        ("```\nrows [1]\n```", "rows [1]", []),
    ],
)
def test_wording_and_citations(answer, text, places):
    [statement] = read(answer).statements
    assert (statement.text, [citation.passage for citation in statement.citations]) == (text, places)


def test_offsets_are_code_points():
    assert read("Hi! 👩‍👩‍👧 Cafe\u0301 opened [2]. İt shut.").statements == [
        response.Statement(4, 27, "👩‍👩‍👧 Cafe\u0301 opened.", [Citation("[2]", 1)]),
        response.Statement(28, 36, "İt shut.", []),
    ]


PIECES = [
    *" \n.:;()[]*`—😀İ",
    *("I cannot say", "the context does not say", ", but ", "While ", ", ", "Sales were $9", "[1]", "passage 2"),
    *(" and ", "According to ", "- ", "```", "Yes", "(it is not specified)"),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.none() | st.text(max_size=20))
def test_spans_are_apart_and_in_bounds(answer, query):
    found = read(answer, query)
    spans = [(statement.start, statement.end) for statement in found.statements]
    assert spans == sorted(spans)
    assert all(statement.text for statement in found.statements)
    last = 0
    for start, end in sorted(spans + found.hedges):
        assert last <= start < end <= len(answer)
        last = end


@pytest.mark.parametrize(
    "piece", ["the context not ", "I cannot, but ", "*a ", "[1]", "(", "1,", "“", "no data ", "provided text, not "]
)
def test_long_odd_answers_are_quick(piece):
    began = time.process_time()
    read("I cannot say. " + piece * (30_000 // len(piece)), "What and why?")
    assert time.process_time() - began < 1
