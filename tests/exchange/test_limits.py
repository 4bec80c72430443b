import struct

import pytest

from exchange import limits
from exchange.errors import UnreadableFile
from exchange.questions.banks import read_bank
from exchange.writing.spreadsheets import write_xlsx
from tests.exchange.samples import ods, read, unzipped, zipped


def xlsx_with_a_cell_at(column, row):
    parts = unzipped(write_xlsx(["Name", "Q1"], [["Al", "x"]]))
    far = f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row></sheetData>'
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(
        b"</sheetData>", far.encode()
    )
    return zipped(parts)


def claiming(size):
    data = bytearray(zipped({"xl/workbook.xml": "x"}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, size)
    return bytes(data)


HUGE_ODS_ROW = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
    'office:value="1" table:number-columns-repeated="16000"/></table:table-row>'
)
ANSWERS = {
    "xlsx of 17 billion cells": (xlsx_with_a_cell_at("XFD", 1_048_576), "limit"),
    "xlsx of 3 GB": (xlsx_with_a_cell_at("CV", 900_000), "limit on memory"),
    "xlsx of too many rows": (xlsx_with_a_cell_at("A", 600_000), "500,000 rows"),
    "ods of 16 billion cells": (ods(HUGE_ODS_ROW), "limit"),
    "zip bomb": (claiming(limits.MAX_UNPACKED_BYTES + 1), "300 MB when unpacked"),
    "columns": (b"a," * 3000, "2,000 columns"),
    "one endless row": (b"a," * 1_000_000, "limit"),
    "one endless cell": (b"Name,Q1\nAl," + b"x" * 200_000, "131,072 characters"),
    "HTML that never closes": (b"<table><tr><td>" + b"<a " * 100_000, "middle of a cell"),
    "deep JSON": (b"[" * 100_000, "100 levels"),
}
BANKS = {
    "deep XML": (b"<quiz>" + b"<a>" * 100_000, "100 levels"),
    "deep YAML": (b"questions:\n- " + b"[" * 100_000, "nesting"),
    "XML entities": (b'<!DOCTYPE quiz [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><quiz>&b;</quiz>', "entities"),
    "YAML aliases": (b"questions:\n- &a [x, x]\n- [*a, *a]\n", "row 3"),
    "long notes": (b"Question,Rubric\nWhy?," + b"word " * 5000, "20,000 characters"),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_oversized_answers_are_refused(name):
    data, message = ANSWERS[name]
    with pytest.raises(UnreadableFile, match=message):
        read(data)


@pytest.mark.parametrize("name", BANKS)
def test_oversized_banks_are_refused(name):
    data, message = BANKS[name]
    with pytest.raises(UnreadableFile, match=message):
        read_bank("bank", data)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_size_rows_and_cells_are_counted(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(UnreadableFile, match="limit of 20"):
        read("Name,Q1\n" + "Al,x\n" * 30)
