"""Store a large TMX, index it, and search it. Set DATABASE_URL to measure PostgreSQL.

python bench/import_corpus.py [UNITS]
"""

import sys
import time
from multiprocessing import Process
from pathlib import Path

from import_support import installation, phrases, timed

SEARCHES = [("fr", "de"), ("fr", "de la"), ("fr", "patrimoine"), ("fr", "le pays"), ("ar", "في"), ("ar", "التراث")]


def write_tmx(path: Path, units: int) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.write('<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header srclang="fr-FR"/><body>\n')
        for number, (source, target) in enumerate(
            zip(*(phrases(code, units, 6, 24) for code in ("fr", "ar")), strict=True)
        ):
            code = '<ph x="1">&lt;br/&gt;</ph>' if number % 10 == 0 else ""
            out.write(
                f'<tu creationdate="20240101T000000Z">\n<tuv xml:lang="fr-FR"><seg>{source}{code}.</seg></tuv>\n'
                f'<tuv xml:lang="ar-DZ"><seg>{target}{code}.</seg></tuv>\n</tu>\n'
            )
        out.write("</body></tmx>\n")


def main(units: int) -> None:
    with installation() as home:
        from django.core.files import File
        from django.db import connection

        from termbank.banks.services import create_bank
        from termbank.corpora.concordance import concordance
        from termbank.corpora.services import import_files

        writer = Process(target=write_tmx, args=(home / "big.tmx", units))  # its memory is not the import's
        writer.start()
        writer.join()
        bank = create_bank(name="Bench", languages=["fr", "ar"], domain="")
        with (home / "big.tmx").open("rb") as file:
            _, job = import_files(bank=bank, user=None, files=[File(file, "big.tmx")])
        seconds, note = timed(job)
        print(f"{connection.vendor}: {job.result['segments']:,} of {units:,} units stored in {note} (must 300 MB)")
        print(f"  {units / seconds:,.0f} units a second (must 10,000, goal 25,000)")
        print(f"  indexed for the concordance, in a job of its own, in {timed(bank.jobs.get(kind='index-corpus'))[1]}")
        for language, text in SEARCHES:
            total = concordance(bank, text, language).total
            started = time.perf_counter()
            concordance(bank, text, language, offset=max(total - 20, 0), limit=20)
            print(
                f"  last page of {total:,} hits for {text}: {1000 * (time.perf_counter() - started):.0f} ms (must 100)"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500_000)
