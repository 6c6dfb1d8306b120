"""Stored corpora as the aligner's input."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from aligner.records import Side
from termbank.corpora.models import Corpus, Document, Segment
from termbank.database import batches, listed
from termbank.glossary.languages import find_pair


@dataclass
class StoredSide(Side):
    segment_ids: list[int] = field(default_factory=list)  # for each text, the Segment it came from


def columns_for(corpus: Corpus, language: str, other_language: str) -> tuple[str | None, str | None]:
    """Which of a Segment's `source` and `target` holds each language, if any."""
    first, second = find_pair(corpus.languages, language, other_language)
    names = ("source", "target")
    return (None if first is None else names[first]), (None if second is None else names[second])


def serves(corpus: Corpus, language: str, other_language: str) -> bool:
    """Whether its text in `language` is of use for this pair. Source text is, whatever the other language."""
    own, other = columns_for(corpus, language, other_language)
    return bool(own and (other or not other_language or corpus.kind == Corpus.Kind.SOURCE))


def load_sides(corpora: Iterable[Corpus], source_language: str, target_language: str) -> tuple[StoredSide, StoredSide]:
    """In upload order and in either direction. Parallel corpora give two sides of equal length, each pair once."""
    sides = StoredSide(source_language, [], []), StoredSide(target_language, [], [])
    seen: set[int] = set()
    number = 0
    for corpus in sorted(corpora, key=lambda corpus: corpus.pk):
        columns = columns_for(corpus, source_language, target_language)
        if corpus.kind == Corpus.Kind.PARALLEL and None in columns:
            continue
        places = [None if column is None else 1 + (column == "target") for column in columns]
        for document in (
            Document.objects.ready().filter(corpus=corpus, segment_count__gt=0).values_list("pk", flat=True)
        ):
            rows = Segment.objects.filter(document=document).order_by("position").values_list("pk", "source", "target")
            for row in rows.iterator(chunk_size=20_000):
                texts = tuple("" if place is None else row[place] for place in places)
                if corpus.kind in (Corpus.Kind.PARALLEL, Corpus.Kind.LISTS):
                    if (key := hash(texts)) in seen:
                        continue
                    seen.add(key)
                for side, text in zip(sides, texts, strict=True):
                    if text and side.documents is not None:
                        side.texts.append(str(text))
                        side.documents.append(number)
                        side.segment_ids.append(row[0])
            number += 1
    return sides


def pairs_by_id(corpora: Iterable[Corpus], ids: list[int], language: str, other_language: str) -> list[tuple[str, str]]:
    """Some segments of parallel corpora, in the order asked for. Those that are gone are left out."""
    turned = {corpus.pk: columns_for(corpus, language, other_language)[0] == "target" for corpus in corpora}
    documents = dict(Document.objects.filter(corpus__in=list(turned)).values_list("pk", "corpus"))
    pairs = {
        pk: (target, source) if turned[documents[document]] else (source, target)
        for some in batches(ids, 5000)
        for pk, document, source, target in Segment.objects.filter(pk__in=listed(some)).values_list(
            "pk", "document", "source", "target"
        )
        if document in documents
    }
    return [pairs[pk] for pk in ids if pk in pairs]
