"""The words and signs that give a number its size and its unit."""


def _table(text: str) -> dict[str, float]:
    return {word: float(size) for size, *names in map(str.split, text.split(",")) for word in names}


NUMBER_WORDS = _table(
    """0 zero, 1 one, 2 two, 3 three, 4 four, 5 five, 6 six, 7 seven, 8 eight, 9 nine, 10 ten, 11 eleven, 12 twelve,
    13 thirteen, 14 fourteen, 15 fifteen, 16 sixteen, 17 seventeen, 18 eighteen, 19 nineteen, 20 twenty, 30 thirty,
    40 forty, 50 fifty, 60 sixty, 70 seventy, 80 eighty, 90 ninety"""
)
SCALES = _table(
    """12 dozen, 100 hundred, 1e3 thousand thousands k tys mille 千, 1e4 万 萬, 1e5 lakh, 1e7 crore 千万, 1e8 亿 億,
    1e6 million millions mn mln mio millionen millones milioni milion miliony milionów miliona млн 百万,
    1e9 billion billions bn milliard milliards milliarden mrd mld miliard miliardy miliardów miliarda млрд,
    1e12 trillion trillions tn 万亿"""
)
MONEY_SCALES = _table("1e6 m mm, 1e9 b, 1e12 t")  # without a currency they are metres, bytes and tonnes

PERCENT = "%"
CURRENCIES = {
    "$": "$ usd dollar dollars 美元",
    "€": "€ eur euro euros 欧元",
    "£": "£ gbp",
    "¥": "¥ jpy yen cny rmb yuan 元",
    "₹": "₹ inr rupee rupees",
    "zł": "zł pln złotych",
    "CHF": "chf",
}
_DIMENSIONS = {
    PERCENT: "1 % ％ percent pct percentage pp procent prozent, 0.01 bps bp basispoint basispoints",
    "duration": """0.001 ms millisecond milliseconds, 1 sec secs second seconds, 60 min mins minute minutes,
        3600 h hr hrs hour hours, 86400 day days, 604800 week weeks, 2629800 month months, 31557600 year years yrs""",
    "mass": """1e-6 mcg µg microgram micrograms, 0.001 mg milligram milligrams, 1 g gram grams, 28.3495 oz ounce ounces,
        453.592 lb lbs, 1000 kg kilo kilos kilogram kilograms, 1e6 tonne tonnes""",
    "length": """0.001 mm millimeters millimetres, 0.01 cm centimeters centimetres, 1 meter meters metre metres,
        1000 km kilometer kilometers kilometre kilometres, 0.0254 inch inches, 0.3048 ft foot feet,
        1609.344 mile miles""",
    "volume": "0.001 ml milliliters millilitres, 1 liter liters litre litres, 3.78541 gallon gallons",
    "data": "1 byte bytes, 1e3 kb kilobytes, 1e6 mb megabytes, 1e9 gb gigabytes, 1e12 tb terabytes",
    "°C": "1 °c celsius",
    "°F": "1 °f fahrenheit",
}
# A word's dimension, and its size in that dimension's base unit.
UNITS = {word: (name, size) for name, text in _DIMENSIONS.items() for word, size in _table(text).items()} | {
    word: (name, 1.0) for name, text in CURRENCIES.items() for word in text.split()
}
