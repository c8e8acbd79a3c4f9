"""Files that would take all memory are refused quickly under a cap, and damaged ones get a message."""

import gzip
import io
import os
import random
import subprocess
import sys
import zipfile
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from audit import limits
from audit.errors import RegradeError
from tests.formats.helpers import as_workbook, as_zip, saved
from tests.formats.test_containers import FORMS
from tests.formats.test_tools import RAGAS, SPANS
from tests.support import ROOT, as_text, read

CAPPED = """
import resource, sys
from pathlib import Path
from audit.errors import RegradeError
from audit.formats import detect
from audit.formats.source import Source
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
try:
    detect.read(Source.of_path(Path(sys.argv[1])))
except RegradeError as error:
    print(error)
"""


def long_gzip():
    return gzip.compress(b"a" * limits.MIB) * 4000


def long_zip():
    return as_zip({"a.txt": b"a" * 80 * limits.MIB})


def workbook_with(rows, shared=""):
    with zipfile.ZipFile(io.BytesIO(as_workbook(gold=[["query"]]))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return as_zip(members | {"xl/sharedStrings.xml": f"<sst><si><t>{shared}</t></si></sst>"})


def parquet_of(column):
    data = io.BytesIO()
    pq.write_table(pa.table({"query": column}), data, store_schema=False)
    return data.getvalue()


BOMBS = {
    "gzip": (long_gzip, "unpacks to over"),
    "zip": (long_zip, "unpacks to over"),
    "packed twice": (lambda: as_zip({"a.gz": long_gzip()}), "unpacks to over"),
    "members": (lambda: as_zip({str(n): "a" for n in range(limits.ARCHIVE_MEMBERS + 1)}), "over 1,000 files"),
    "far cell": (lambda: workbook_with('<row><c r="A1"><v>1</v></c><c r="XFD999999"><v>1</v></c></row>'), "spans over"),
    "shared text": (lambda: workbook_with('<row><c t="s"><v>0</v></c></row>' * 9000, "a" * limits.MIB), "unpacks to"),
    "parquet rows": (lambda: parquet_of(pa.nulls(20_000_000, pa.int8())), "unpacks to over"),
    "parquet text": (lambda: parquet_of(pa.DictionaryArray.from_arrays([0] * 9000, ["a" * limits.MIB])), "unpacks to"),
    "aliases": (
        lambda: "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
        "aliases",
    ),
    "yaml nesting": (lambda: "query: " + "[" * 1_000_000, "nested more than"),
    "cell nesting": (lambda: "user_input,retrieved_contexts\nq,['a' " + "[" * 1_000_000, "Write it as JSON"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize("kind", BOMBS)
def test_refused_under_a_memory_cap(kind):
    make, cause = BOMBS[kind]
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "OPENBLAS_NUM_THREADS": "1",
        "ARROW_DEFAULT_MEMORY_POOL": "system",
    }
    command = [sys.executable, "-c", CAPPED, saved("file", make())]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert cause in done.stdout, done.stderr


def test_a_members_name_is_never_a_path(cli, tmp_path):
    names = ["../outside.txt", str(tmp_path / "absolute.txt")]
    cli("import", saved("in.zip", as_zip(dict.fromkeys(names, "q 0 a 1"))), "--dry-run")
    assert [path.name for path in tmp_path.iterdir()] == ["in.zip"]
    assert not (tmp_path.parent / "outside.txt").exists()


SAMPLES = [*FORMS.values(), *RAGAS.values(), *SPANS.values(), as_zip({"a": "q 0 a 1\n" * 50})]


@pytest.mark.parametrize("number", range(len(SAMPLES)))
def test_a_damaged_file_is_read_or_explained(number):
    whole = SAMPLES[number] if isinstance(SAMPLES[number], bytes) else as_text(SAMPLES[number]).encode()
    chance = random.Random(number)
    for _ in range(40):
        at = chance.randrange(len(whole))
        for damaged in (whole[:at], whole[:at] + chance.randbytes(1) + whole[at + 1 :]):
            with suppress(RegradeError):
                read(damaged)
