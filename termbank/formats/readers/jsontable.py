"""JSON as a table, whose header is its keys: an object of pairs, or records in a list, in an object or on lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from aligner.messages import say
from termbank.formats.files import InputFile
from termbank.formats.readers.units import MAX_COLUMNS, Row
from termbank.glossary.languages import common_tag

_SURROGATE = re.compile("[\ud800-\udfff]")
_KEY = re.compile(r"[\w-]+(?:[._][\w-]+)+|[a-z]+[A-Z]\w*")
_DEEPEST = 4


def cell_text(value: Any) -> str:
    """Several texts are synonyms. JSON can spell half a character, which is then as good as lost."""
    if isinstance(value, list):
        return "|".join(cell_text(one) for one in value if not isinstance(one, list | dict))
    return "" if value is None or isinstance(value, dict) else _SURROGATE.sub("\ufffd", str(value))


def json_rows(file: InputFile) -> list[Row]:
    data = _unwrapped(_parsed(file))
    if isinstance(data, dict):
        data = _records(file, data)
    if not isinstance(data, list):
        raise file.error(say("%(file)s is JSON, but holds no list or object of terms."))
    if not any(isinstance(record, dict) for record in data):
        rows = (record[:MAX_COLUMNS] if isinstance(record, list) else [record] for record in data)
        return [Row(line, list(map(cell_text, row))) for line, row in enumerate(rows, 1)]
    records = [dict(_flattened(record)) if isinstance(record, dict) else {} for record in data]
    names = list(dict.fromkeys(name for record in records for name in record))
    if len(names) > 50 and len(names) * len(records) > 20 * sum(map(len, records)):
        raise file.error(say("%(file)s is JSON whose objects do not share their keys, so it holds no table of terms."))
    header = Row(1, list(map(cell_text, names[:MAX_COLUMNS])))
    cells = ([cell_text(record.get(name)) for name in names[:MAX_COLUMNS]] for record in records)
    return [header, *(Row(line, row) for line, row in enumerate(cells, 2))]


def _parsed(file: InputFile) -> Any:
    text = file.text()
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise file.error(
                say("the JSON is broken (%(cause)s)", cause=error.msg.lower().removesuffix(" at")), error.lineno
            ) from error
    except (ValueError, RecursionError) as error:
        raise file.error(say("%(file)s is JSON that is nested too deeply, or has too long a number.")) from error
    records = []
    for line, record in enumerate(text.split("\n"), 1):
        try:
            records.append(json.loads(record) if record.strip() else {})
        except (ValueError, RecursionError):
            file.set_aside(say("it is not JSON"), line)
    return records


def _unwrapped(data: Any) -> Any:
    """`{"version": 1, "terms": […]}` gives its terms."""
    for _ in range(_DEEPEST):
        if not isinstance(data, dict) or all(map(common_tag, data)):
            break
        large = [value for value in data.values() if isinstance(value, dict) or _holds_rows(value)]
        lists = list(filter(_holds_rows, large))
        if len(lists) == 1:
            return lists[0]
        if len(large) != 1 or (large[0] and all(map(common_tag, large[0]))):
            break
        data = large[0]
    return data


def _holds_rows(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(row, list | dict) for row in value)


def _records(file: InputFile, data: dict[str, Any]) -> list[dict[str, Any]]:
    values = list(data.values())
    if len(data) > 1 and all(map(common_tag, data)):
        if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
            return [dict(zip(data, row, strict=True)) for row in zip(*values, strict=True)]
        if all(isinstance(value, dict) for value in values):  # each language's texts, under keys that they share
            keys = dict.fromkeys(key for value in values for key in value)
            return [{code: texts.get(key) for code, texts in data.items()} for key in keys]
        return [data]
    if data.keys() >= {"source", "target"} and len(data) < 8 and data["source"] != "source":
        return [data]
    keyed = 2 * sum(bool(_KEY.fullmatch(key)) for key in data) > len(data)
    if any(isinstance(value, dict) for value in values):
        return [{"key" if keyed else "term": key, **value} for key, value in data.items() if isinstance(value, dict)]
    if keyed:
        raise file.error(
            say("%(file)s is a program's file of strings in one language, under keys; it holds no pairs of terms.")
        )
    return [{"source": key, "target": value} for key, value in data.items()]


def _flattened(record: dict[str, Any], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """`{"translation": {"fr": …}}` gives the column `translation fr`."""
    for name, value in record.items():
        if isinstance(value, dict) and depth < _DEEPEST:
            yield from _flattened(value, f"{prefix}{name} ", depth + 1)
        elif terms := _terms_by_language(value):
            yield from terms.items()
        else:
            yield prefix + name, value


def _terms_by_language(value: Any) -> dict[str, list[Any]]:
    """`[{"lang": "fr", "text": …}, …]` gives a column for each language."""
    terms: dict[str, list[Any]] = {}
    for one in value if isinstance(value, list) else ():
        if not isinstance(one, dict):
            return {}
        code = next((one[key] for key in ("lang", "language", "locale") if key in one), None)
        text = next((one[key] for key in ("term", "text", "value", "label") if key in one), None)
        if not isinstance(code, str) or text is None:
            return {}
        terms.setdefault(code, []).append(text)
    return terms
