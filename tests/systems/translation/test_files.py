import pytest

import tidewright as tw
from tidewright.systems.translation.files import read
from tidewright.systems.translation.placeholders import mismatches
from tidewright.systems.translation.server import Translations

PO = """# A comment
msgid ""
msgstr ""
"Language: pl\\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && "
"(n%100<10 || n%100>=20) ? 1 : 2);\\n"

#: main.py:3
msgid "Lock"
msgstr "Zamek"

msgctxt "canal"
msgid "Lock"
msgstr "Śluza, \\"stara\\""
"\\n"

#, fuzzy, python-format
msgid "Guess"
msgstr "Zgadnij"

msgid "Later"
msgstr ""

msgid "%d boat"
msgid_plural "%d boats"
msgstr[0] "%d łódź"
msgstr[1] "%d łodzie"
msgstr[2] "%d łodzi"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Stary"

msgid "End"
msgstr "Koniec"
"""
CSV = """keys,?context,?plural,_notes,pl
Lock,,,a door's,Zamek
Lock,canal,,,"Śluza, ""stara""\\n"
Later,,,,

%d boat,,%d boats,,%d łódź
,,,,%d łodzie
,,,,%d łodzi
End,,,,Koniec
"""


def written(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.po", PO),
        ("a.po", "\ufeff" + PO.replace("\n", " \r\n")),
        ("pl.po", PO.replace('"Language: pl\\n"\n', "").replace("\n\n", "\n")),
        ("a.csv", CSV),
        ("a.CSV", "\ufeff" + CSV.replace(",", ";").replace("Śluza;", "Śluza,").replace("\n", "\r\n")),
        (
            "a.csv",
            CSV.replace(",", "\t")
            .replace("Śluza\t", "Śluza,")
            .replace("pl\n", "PL\n")
            .replace("End", "End "),
        ),
    ],
    ids=range(6),
)
def test_plurals_and_contexts_are_read(tmp_path, name, text):
    (catalog,) = read(written(tmp_path, name, text))
    keys = [("", "Lock"), ("canal", "Lock"), ("", "End"), ("", "Guess"), ("", "Later"), ("", "Old")]
    assert [catalog.get(key, None) for key in keys] == [
        "Zamek",
        'Śluza, "stara"\n',
        "Koniec",
        None,
        None,
        None,
    ]
    assert [catalog.get(("", "%d boat"), n)[3:] for n in (1, 22, 12)] == ["łódź", "łodzie", "łodzi"]
    assert catalog.locale == "pl"


def test_a_table_may_state_its_own_rule(tmp_path):
    text = "keys,?plural,en\n?pluralrule,,n > 2\nBOAT,BOATS,few\n,,many\n"
    (catalog,) = read(written(tmp_path, "a.csv", text))
    assert [catalog.get(("", "BOAT"), n) for n in (2, 3)] == ["few", "many"]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("a.po", '"Zamek"', '"Zamek', r"a\.po:10: .*quotes"),
        ("a.po", 'msgstr "Zamek"', "", r"a\.po:12: msgstr or msgid_plural"),
        ("a.po", 'msgctxt "canal"', "", r"a\.po:13: 'Lock' is already.*a\.po:9"),
        ("a.po", 'msgstr[2] "%d łodzi"', "", r"a\.po:24: .*2 plural forms"),
        ("a.po", "msgstr[1]", "msgstr[2]", r"a\.po:27: "),
        ("a.po", "nplurals=3", "nplurals=2", "not a rule"),
        ("a.po", "n==1", "exit()", "not a rule"),
        ("a.po", "Language: pl", "Language: Polish", "not a language"),
        ("a.po", 'msgstr "Koniec"\n', "", "cut short"),
        ("a.csv", "Koniec", "Koniec, tak", r"a\.csv:9: .*6 cells"),
        ("a.csv", "Koniec", '"Koniec', r"a\.csv:9: .*quotes"),
        ("a.csv", "canal", "", r"a\.csv:3: 'Lock' is already"),
        ("a.csv", "_notes", "notes", "column 4"),
        ("a.csv", "keys", "My game\nkeys", "name the languages"),
        ("a.csv", "End", "", "4 plural forms"),
        ("a.csv", "Later,,,,", ",,,,Potem", "no key"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_line(tmp_path, name, old, new, message):
    with pytest.raises(tw.InvalidValueError, match=message):
        read(written(tmp_path, name, (PO if name == "a.po" else CSV).replace(old, new)))


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused(tmp_path, encoding):
    with pytest.raises(tw.InvalidValueError, match="UTF-8"):
        read(written(tmp_path, "a.csv", CSV, encoding))


def test_placeholders_must_match_those_of_the_first_language(tmp_path):
    rows = [
        "keys,en,de",
        "A,{n} of {m},{m}: {n}",
        "B,{name},{Name}",
        "C,%d %s,%s %d",
        "D,50% sure,sicher",
        "E,{n},{n",
        "F,{n:>8},{n:999999999}",
        "G,%5d 10000,%5d 10000",
    ]
    faults = mismatches(Translations([written(tmp_path, "a.csv", "\n".join(rows))]))
    assert [fault.partition("a.csv:")[2][0] for fault in faults] == ["3", "4", "6", "7"]
