"""General English that the checks need to know. A group is one line, or is set off by commas."""


def listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> list[list[str]]:
    return [group.split() for line in text.splitlines() for group in line.split(",") if group.strip()]


FUNCTION_WORDS = listed(
    """a about above across after again against all along already also although always am among an and another any
    anyone anything are aren around as at be because been before being below besides between both but by can cannot
    could couldn d despite did didn do does doesn doing don done down due during each either else etc even ever every
    few for from further had hadn has hasn have haven having he her here hers herself him himself his how i if in into
    is isn it its itself just least less like ll m many may me might more most much must my neither never no none nor
    not now of off often on once one ones only onto or other others our out over own per quite rather re s same several
    shall she should shouldn since so some someone something still such t than that the their theirs them themselves
    then there these they this those though through throughout thus to too toward towards under unless until up upon
    us ve very via was wasn we well were weren what whatever when where whereas whether which while who whom whose why
    will with within without would wouldn yes yet you your yours yourself"""
) | listed(
    # Those of other languages that are no English words.
    """le la les des du de et une un dans que qui sont etait ete au aux en sur il ne der das und ist ein eine mit von
    fur im dem sind wurde auf zu el los las del es una por fue se gli di della che het een na sie jest ze od przez dla
    oraz po pas nie nicht"""
)

# Words that link, frame or point at the source. They assert nothing, so a context need not have them.
FRAMING_WORDS = listed(
    """accordingly according additionally addition afterwards alternatively amount answer approximately article author
    based briefly came come conclusion consequently context currently describe detail discuss document equal especially
    essentially example excerpt explain finally firstly follow furthermore generally get give given got hence highlight
    however include indeed indicate information instance instead involve known lastly later likewise made make mean
    meanwhile mention moreover namely nearly nevertheless next nonetheless note offer otherwise overall particularly
    passage please provide question refer regarding report respectively roughly said say secondly show similarly simply
    source specifically state step stood suggest summarize summary sure table text therefore told typically ultimately
    use usually various way achieve company firm generate reach stand"""
)

# Irregular forms and plain synonyms count as the first word of their group.
SAME = _groups(
    """increase rise rose risen grow grew grown growth climb jump surge soar
    decrease fall fell fallen drop decline shrink shrank shrunk reduce reduction dip plunge
    revenue sales turnover, profit income earnings, loss lose lost
    employee staff worker workforce headcount employ, customer client patron, buy bought purchase acquire acquisition
    begin began begun start commence, end finish complete, big large, small little, quick fast rapid, need require
    die died death dead dying, child children kid, man men, woman women, person people individual, foot feet
    pay paid, sell sold, take took taken, go went gone, see saw seen, find found, hold held, keep kept, leave left
    send sent, spend spent, build built, bring brought, think thought, write wrote written, speak spoke spoken, win won
    run ran, meet met, lead led, feel felt, eat ate eaten, drive drove driven, choose chose chosen, become became
    catch caught, teach taught, fight fought, fly flew flown, shoot shot, steal stole stolen, break broke broken
    allow permit, cost price, high tall, help assist, doctor physician, car automobile, film movie,
    good better best, bad worse worst
    january jan, february feb, august aug, september sept sep, october oct, november nov, december dec"""
)

OPPOSITES = _groups(
    """increase decrease, higher lower, high low, profit loss, win loss, buy sell, accept reject, approve reject
    allow forbid, allow prohibit, allow ban, enable disable, open closed, success failure, succeed fail, pass fail
    positive negative, true false, maximum minimum, large small, larger smaller, largest smallest, highest lowest
    longer shorter, faster slower, strong weak, stronger weaker, safe dangerous, guilty innocent, support oppose
    required optional, mandatory optional, improve worsen, north south, east west, hot cold, import export
    public private, temporary permanent, cheap expensive, earlier later, ascending descending
    gross net, gross operating, net operating"""
)

# Words of one group exclude each other.
CONTRASTS = _groups(
    """before after, above below, over under, more less, more fewer, least most, all some none, always never
    must may, inside outside, first second third fourth fifth last, one two three four five
    second minute hour day week month year, hourly daily weekly monthly quarterly annually
    january february march april may june july august september october november december"""
)

LINE_ITEMS = listed("revenue profit loss expense debt assets liabilities equity cash dividend inventory depreciation")

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
