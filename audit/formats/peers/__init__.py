"""Other tools' files. Each module only translates its tool's names into those of Regrade's records."""

from collections.abc import Iterable

from audit.formats.names import field_name
from audit.formats.peers import deepeval, llama_index, open_rag_eval, quepid, ragas, spans, trec_rag, trulens
from audit.formats.peers.dialect import Dialect

# The more particular come first: `input` and `contexts` are common words.
_DIALECTS = (
    spans.DIALECT,
    trulens.DIALECT,
    trec_rag.DIALECT,
    open_rag_eval.DIALECT,
    quepid.SNAPSHOT,
    deepeval.DIALECT,
    llama_index.DIALECT,
    ragas.DIALECT,
    quepid.RATERS,
)


def find(keys: Iterable[str]) -> Dialect | None:
    spelled = set(map(field_name, keys))
    return next((dialect for dialect in _DIALECTS if dialect.fits(spelled)), None)
