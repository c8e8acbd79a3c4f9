import json

import pytest

from tests.answers.support.cases import assert_decided, findings, rows

NEGATION = """
The drug is not approved for children.
- The drug is approved for children.
- Regulators approved the drug for children.
+ The drug isn't approved for children.
+ The drug has never been approved for children.
+ The drug is unapproved for children.
The drug is approved for children.
- The drug is not approved for children.
The drug is approved for adults but not for children.
+ The drug is approved for adults.
+ The drug is not approved for children.
- The drug is approved for children.
- The drug is not approved for adults.
The drug is not approved for children, but it is approved for adults.
+ The drug is approved for adults.
- The drug is approved for children.
The warranty does not cover water damage. It covers fire damage.
+ The warranty does not cover water damage.
+ Water damage is not covered by the warranty.
+ The warranty excludes water damage.
+ The warranty covers fire damage.
- The warranty covers water damage.
- Water damage is covered.
The plan has no annual fee.
- The plan has an annual fee.
+ There is no annual fee for the plan.
Refunds are not available.
- Refunds are available.
The lock keeps other writers from changing the file.
+ Other writers cannot change the file.
The tool is not only fast but also cheap.
+ The tool is fast.
Demand increased last winter.
- Demand decreased last winter.
+ Demand rose last winter.
The bridge is safe for lorries.
- The bridge is unsafe for lorries.
"""
NAMES = """
The firm was founded in Bergen by Ingrid Dahl.
+ Ingrid Dahl founded the company in Bergen.
- The firm was founded in Oslo by Ingrid Dahl.
- The firm was founded by Maria Berg.
- The firm was founded in Bergen by Ingrid Berg.
- Maria Berg founded the firm.
Paris is the capital of France.
+ The capital of France is Paris.
- Lyon is the capital of France.
Alice founded Acme. Bob founded Zenith.
+ Bob founded Zenith.
- Bob founded Acme.
The World Health Organization met in the U.S. last year.
+ The WHO met in the United States last year.
Set `max_retries` to limit the attempts. The client then raises MB-2037.
+ Use `max_retries` to limit the attempts.
- Set `retry_limit` to limit the attempts.
- The client then raises MB-2073.
The café in Zürich is run by José.
+ Jose runs the cafe in Zurich.
"""
ONE_WORD = """
The warranty covers water damage.
- The warranty covers fire damage.
+ The warranty includes water damage.
The sky is blue.
- The sky is green.
Take the tablet before meals.
- Take the tablet after meals.
The deadline is in June.
- The deadline is in May.
The API allows at most 100 requests per minute.
+ The API rate limit is 100 requests per minute.
- The API allows at least 100 requests per minute.
- The API allows at most 100 requests per second.
Acme acquired Zenith in 2020.
+ Zenith was acquired by Acme in 2020.
- Zenith acquired Acme in 2020.
Dr. Smith said that the vaccine is effective.
+ The vaccine works, according to Dr. Smith.
- Dr. Jones said that the vaccine is effective.
- The vaccine is ineffective.
"""
INVENTION = """
Revenue was $9 million.
- Revenue was $9 million. Analysts had expected a much weaker number.
- Revenue was $9 million, thanks to strong demand for electric bicycles among young commuters.
+ According to the context, the company's revenue was $9 million.
+ The firm generated revenue of $9 million.
+ $9 million
Employees may carry over five days of unused leave to the next year.
+ Staff can carry over up to five days of unused leave.
+ Yes, you are allowed to carry five days of leave into the following year.
- Unused leave is paid out in cash.
Plants use sunlight to turn water and carbon dioxide into sugar.
+ Using sunlight, plants convert carbon dioxide and water into sugar.
- Plants absorb nitrogen through their roots.
"""
LANGUAGES = """
公司2024年的收入为900万元。该药物未获批准用于儿童。
+ 公司2024年的收入为900万元。
+ 该药物未获批准用于儿童。
- 公司2024年的收入为1200万元。
- 公司2024年的收入为900亿元。
- 该药物获批准用于儿童。
- 创始人毕业于北京大学物理系。
Le chiffre d'affaires était de 1,2 milliard d'euros en 2024. La garantie ne couvre pas les dégâts des eaux.
+ En 2024, le chiffre d'affaires était de 1 200 millions d'euros.
- Le chiffre d'affaires était de 1,5 milliard d'euros en 2024.
- La garantie couvre les dégâts des eaux.
- La société a été fondée à Lyon par un ingénieur.
Przychody spółki wyniosły 9 mln zł w 2024 roku. Lek nie jest zatwierdzony dla dzieci.
+ W 2024 roku przychody spółki wyniosły 9 milionów złotych.
- Przychody spółki wyniosły 12 mln zł w 2024 roku.
- Lek jest zatwierdzony dla dzieci.
- Firma została założona w Krakowie przez dwóch braci.
"""
HOTEL = {
    "name": "Hotel Aurora",
    "town": "Austin",
    "state": "TX",
    "rooms": 42,
    "amenities": {"SwimmingPool": True, "airport_shuttle": False, "sauna": None},
    "reception": {"Monday": "8:00-20:00", "Tuesday": "8:00-20:00", "Wednesday": "8:00-20:00", "Saturday": "9:00-13:00"},
}
ABOUT_THE_HOTEL = """
+ Hotel Aurora in Austin, Texas has 42 rooms and a swimming pool.
+ The hotel has a swimming pool but no airport shuttle.
+ An airport shuttle is not available.
+ Reception is open from 8 am to 8 pm Monday to Wednesday, and from 9 am to 1 pm on Saturdays.
- Hotel Aurora has 24 rooms.
- The hotel has an airport shuttle.
- The hotel does not have a swimming pool.
- The hotel has a sauna.
- Reception is open from 8 am to 8 pm on Saturdays.
- Reception is open Monday to Friday from 8 am to 8 pm.
"""


@pytest.mark.parametrize(("context", "answer", "grounded"), rows(NEGATION + NAMES + ONE_WORD + INVENTION + LANGUAGES))
def test_short_clean_cases(context, answer, grounded):
    assert_decided(context, answer, grounded)


@pytest.mark.parametrize("write", [json.dumps, repr, lambda value: json.dumps(value, indent=2)])
@pytest.mark.parametrize(("answer", "grounded"), [row[1:] for row in rows(ABOUT_THE_HOTEL)])
def test_fields_are_read_with_their_values(write, answer, grounded):
    assert_decided(write(HOTEL), answer, grounded)


def test_lines_of_keys_and_values():
    context = "Name: Hotel Aurora\nParking: no\nBreakfast: yes\nRooms: 42"
    assert_decided(context, "Hotel Aurora has 42 rooms and serves breakfast.", True)
    (claim,) = findings(context, "Hotel Aurora has parking.").claims
    assert (claim.fault, claim.reason) == ("contradicted", "The context gives “Parking” as no.")
    assert context[claim.evidence.start : claim.evidence.end] == "Parking: no"


@pytest.mark.parametrize(
    ("context", "query", "answer", "grounded"),
    [
        ("Revenue was $9 million.", "What was Acme's revenue in 2025?", "Acme's revenue was $9 million in 2025.", True),
        ("2024 revenue was $9 million.", "What was revenue in 2025?", "Revenue was $9 million in 2025.", False),
        ("Revenue was $9 million.", "Why was revenue $12 million?", "Revenue was $12 million.", False),
        ("Acme hired engineers.", "Did Acme hire 500 engineers?", "Acme hired 500 engineers.", False),
        ("Risks are many.", "Is the drug approved for children?", "The drug is approved for children.", False),
        ("Risks are many.", "Why is the drug approved for children?", "The drug is approved for children.", False),
    ],
)
def test_the_query_may_be_restated_but_is_no_evidence(context, query, answer, grounded):
    assert_decided(context, answer, grounded, query=query)


def test_doubt_grows_with_what_is_added():
    context = "The museum opened a new wing for modern sculpture."
    answers = [
        context,
        "The museum opened a bright new wing for modern sculpture.",
        "The museum opened a wing with a rooftop garden and a cinema.",
        "Ticket prices doubled after the flood.",
    ]
    doubts = [findings(context, answer).claims[0].doubt for answer in answers]
    assert doubts == sorted(set(doubts))
    assert doubts[0] < 0.2 < 0.7 < doubts[-1]
