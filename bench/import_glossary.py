"""Import a large TBX into a bank. Set DATABASE_URL to measure PostgreSQL.

python bench/import_glossary.py [ENTRIES]
"""

import sys

from import_support import installation, phrases, timed


def tbx(entries: int) -> bytes:
    term = '<langSet xml:lang="{}"><tig><term>{}</term><termNote type="partOfSpeech">noun</termNote></tig></langSet>'
    texts = zip(*(phrases(code, entries, 1, 3, skip=2000) for code in ("fr", "ar")), strict=True)
    body = "\n".join(
        f'<termEntry id="t{number}"><descrip type="subjectField">Field {number % 10}</descrip>'
        f"{term.format('fr', source)}{term.format('ar', target)}</termEntry>"
        for number, (source, target) in enumerate(texts)
    )
    return f'<martif type="TBX-Basic" xml:lang="fr"><text><body>{body}</body></text></martif>'.encode()


def main(entries: int) -> None:
    with installation():
        from django.core.files.base import ContentFile
        from django.db import connection

        from termbank.banks.services import create_bank
        from termbank.glossaries.importing import upload_glossary

        bank = create_bank(name="Bench", languages=["fr", "ar"], domain="")
        glossary = upload_glossary(bank=bank, user=None, file=ContentFile(tbx(entries), "big.tbx"), apply=True)
        note = timed(glossary.job)[1]
        print(f"{connection.vendor}: {bank.concepts.count():,} entries imported in {note} (must 30 s for 100,000)")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
