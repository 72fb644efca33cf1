import io
import os
import pickle
import zipfile
from unittest.mock import patch

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.core.names import NameMap
from tieout.intake import packing, text
from tieout.intake.formats import Conventions
from tieout.intake.sources import find_sources, source_from_bytes, unpack
from tieout.tables import Intake, open_documents


def opened(data):
    documents = open_documents("f", data, Intake([], NameMap(), Conventions()))
    for document in documents:
        getattr(document, "root", None)
    return documents


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def workbook(*cells):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write(cell, "x")
    return stream.getvalue()


def unpacked(data):
    return {source.name: content for source, content in unpack(source_from_bytes("a.zip", data))}


REFUSALS = {
    "the file is empty": b"",
    "is empty": b" \r\n",
    "corrupt": bytes(range(256)) * 4,
    "name its encoding": "plan".encode("utf-16")[:-1],
    "line 2: the XML is damaged": b"<a>\n<b>1</b",
    "declares XML entities": b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>',
    "levels, above the limit": b"<a>" * 150 + b"</a>" * 150,
    "characters, above the limit": b"x" * 200_000,
    "the workbook is empty": workbook(),
    "cells, above the limit": workbook("A1", "XFD1000000"),
    "locked with a password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_bad_file_names_its_cause(cause):
    with pytest.raises(Unreadable, match=cause):
        opened(REFUSALS[cause])


def test_a_word_document_is_sound_and_not_ours():
    assert opened(zipped({"[Content_Types].xml": "", "word/document.xml": ""})) == []


def test_xml_is_cited_by_line_with_account_numbers_masked():
    text = '<?xml version="1.0" encoding="UTF-16"?>\r\n<a>\r\n <IBAN>NL91ABNA0417164300</IBAN></a>'
    [document] = pickle.loads(pickle.dumps(opened(text.encode("utf-16"))))
    assert document.root[0].text == "NL91ABNA0417164300"
    assert document.cite(document.root[0])[1:3] == (3, "<IBAN>**************4300</IBAN></a>")


def test_xml_on_one_line_is_cited_by_element():
    [document] = opened(("<a>" + "".join(f"<n>{n}</n>" for n in range(99)) + "</a>").encode())
    assert document.cite(document.root[42]).quote == "<n>42</n>"


def test_a_folder_gives_each_file_once_without_litter(tmp_path):
    for name in ("b.txt", "a.txt", "~$a.xlsx", ".DS_Store", "sub/c.txt", "sub/Thumbs.db"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_sources([tmp_path / "b.txt", tmp_path])
    names = [
        (tmp_path / "b.txt", True),
        (tmp_path / "a.txt", False),
        (tmp_path / "sub/c.txt", False),
    ]
    assert [(source.name, source.named) for source in found] == [(str(p), n) for p, n in names]


def test_archives_are_opened_in_memory_to_any_usual_depth():
    data = zipped({"x/1.txt": "one", "__MACOSX/x/._1.txt": "", "in.zip": zipped({"2.txt": "two"})})
    assert unpacked(data) == {"a.zip/in.zip/2.txt": b"two", "a.zip/x/1.txt": b"one"}


def test_a_cut_archive_is_unreadable():
    assert "damaged or cut off" in str(unpacked(zipped({"1.txt": "one" * 99})[:40])["a.zip"])


def test_an_archive_is_refused_before_it_expands_too_far(monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 1000)
    assert "bytes when unpacked" in str(unpacked(zipped({"1.txt": "0" * 2000}))["a.zip"])


def test_nested_archives_share_one_limit(monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 5000)
    inner = zipped({"1.txt": "0" * 2000})
    contents = unpacked(zipped({f"{n}.zip": inner for n in range(4)}))
    assert "bytes when unpacked" in str(contents["a.zip/3.zip"])


def test_a_file_above_the_limit_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    (tmp_path / "big").write_bytes(b"x" * 11)
    with pytest.raises(Unreadable, match="11 bytes, above the limit of 10"):
        find_sources([tmp_path])[0].read()


def test_a_file_that_arrives_in_parts_is_read_whole(tmp_path, monkeypatch):
    (tmp_path / "shared").write_bytes(b"one\r\ntwo\r\n")
    read = os.read
    monkeypatch.setattr(os, "read", lambda descriptor, _: read(descriptor, 4))
    assert find_sources([tmp_path])[0].read() == b"one\r\ntwo\r\n"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_pipe_is_read_to_its_end_and_one_with_no_writer_is_empty(tmp_path):
    os.mkfifo(tmp_path / "idle")
    reading, writing = os.pipe()
    os.write(writing, b"piped")
    os.close(writing)
    sources = find_sources([f"/dev/fd/{reading}", tmp_path / "idle"])
    assert [source.read() for source in sources] == [b"piped", b""]
    os.close(reading)


@given(st.lists(st.text("ab ", max_size=5), min_size=1, max_size=30), st.slices(30))
def test_packed_lines_are_the_same_lines(lines, some):
    with (
        patch.object(text, "_PACKED_FROM", 0),
        patch.multiple(packing, _CHARACTERS_AT_ONCE=7, _LINES_AT_ONCE=4),
    ):
        packed = text.text_document("long", "\n".join(lines) + "\n").lines
        assert (list(packed), packed[some], packed[-1]) == (lines, lines[some], lines[-1])


@pytest.mark.parametrize("encoding", ["ascii", "utf-16-le", "utf-16-be"])
def test_plain_english_is_read_with_no_mark_of_its_encoding(encoding):
    lines = ["The plan was paid in full on Monday.", "Nothing more is owed on this account."]
    [document] = opened("\n".join(lines).encode(encoding))
    assert document.lines == lines
