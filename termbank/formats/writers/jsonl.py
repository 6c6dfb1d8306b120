"""JSON Lines for the WMT terminology task and for prompts to a language model."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from aligner.messages import say
from termbank.formats.writers.profile import Glossary, Pair, Profile


def write_lines(records: Iterable[dict[str, Any]], out: BinaryIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    out.writelines(f"{encode(record)}\n".encode() for record in records)


def write_wmt(glossary: Glossary, out: BinaryIO) -> None:
    source, target = glossary.languages
    texts = ((pair.source.text, pair.target.text) for pair in glossary.pairs)
    write_lines(({source: left, target: right, "terms": {left: [right]}} for left, right in texts), out)


def write_llm(glossary: Glossary, out: BinaryIO) -> None:
    write_lines((_prompt_record(pair, *glossary.languages) for pair in glossary.pairs), out)


def _prompt_record(pair: Pair, source_language: str, target_language: str) -> dict[str, Any]:
    source, target, entry = pair.source.text, pair.target.text, pair.entry
    if entry.do_not_translate and source == target:
        instruction = f"Keep “{source}” exactly as it is."
    else:
        instruction = f"Translate “{source}” as “{target}”, inflected as the sentence requires."
    record = {
        "source_language": source_language,
        "target_language": target_language,
        "source": source,
        "target": target,
        "pos": pair.source.pos,
        "domain": entry.domain,
        "definition": pair.definition,
        "do_not_translate": entry.do_not_translate,
        "instruction": instruction,
    }
    return {name: value for name, value in record.items() if value}


WMT = Profile(
    name="wmt",
    label=say("WMT terminology JSONL"),
    holds="mt",
    suffix=".jsonl",
    media_type="application/jsonl",
    summary=say("One term a line, keyed by language code, as in the WMT25 terminology task."),
    write=write_wmt,
)
LLM = Profile(
    name="llm",
    label=say("LLM prompt JSONL"),
    holds="mt",
    suffix=".jsonl",
    media_type="application/jsonl",
    summary=say("One term a line, with its definition and an instruction that allows inflection."),
    write=write_llm,
)
