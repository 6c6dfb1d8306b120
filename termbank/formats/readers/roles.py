"""Give each column of a table its role, from its content where the header is silent or wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from aligner.messages import in_quotes, language_name, say
from termbank.formats import identify
from termbank.formats.readers import labels
from termbank.formats.readers.content import Content
from termbank.formats.readers.headers import SIDES, SOURCE, TARGET, Column, assign_owners, is_other_heading, mentioned
from termbank.glossary.languages import declared_language, language_of_country, same_language


class Roles:
    def __init__(self, columns: list[Column], contents: list[Content], expected: Sequence[str], corpus: bool) -> None:
        self.columns, self.expected, self.corpus = columns, expected, corpus
        self.content = {id(column): content for column, content in zip(columns, contents, strict=True)}
        self.notes: list[str] = []
        self.declared = False

    def of(self, column: Column) -> Content:
        return self.content[id(column)]

    def holding(self, field: str) -> list[Column]:
        return [column for column in self.columns if column.field == field]

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(column.language for column in self.holding("term")))

    @property
    def named(self) -> list[str]:
        return [code for code in self.languages if code not in SIDES]

    @property
    def missing(self) -> list[str]:
        return [code for code in self.expected if not any(same_language(code, other) for other in self.named)]

    def give(self, *, own: bool) -> None:
        """Our `own` exports are as their header says."""
        if not own:
            self._doubt_headings()
            self._find_language_columns()
            self._find_terms()
            self._find_fields()
        self.declared = bool(self.named or self.holding("language"))
        if not own:
            self._check_labels()
        self._name_sides()
        if self.languages:
            assign_owners(self.columns, self.expected[0] if self.expected else SOURCE)

    def _doubt_headings(self) -> None:
        for column in self.columns:
            content = self.of(column)
            if column.field == "term" and len(content.values) > 1:
                if content.are_numbers and column.language not in self.expected:  # "No" is not Norwegian
                    column.field, column.language = "ignore" if len(column.name) == 2 else "extra", ""
                elif content.are_addresses or (content.are_flags and column.language not in self.expected):
                    column.field, column.language = "origin" if content.are_addresses else "extra", ""
            elif (
                column.field == "language" and content.is_text and not (content.are_languages or content.is_repetitive)
            ):
                column.field = "term" if column.language else "extra"  # "Source language" over the terms themselves
        self._doubt_first_heading()

    def _doubt_first_heading(self) -> None:
        """`Lemma` or `Concept` heads the terms themselves, and so does anything beside a lone `Translation`."""
        first = next((column for column in self.columns if self.of(column).is_text), None)
        if not first or first.field == "term" or first.language or len(self.languages) > 1 or self.holding("language"):
            return
        is_headword = first.field == "lemma" or (first.field == "id" and first.name.lower() == "concept")
        if is_headword or (self.languages == [TARGET] and not self._candidates()):
            is_source = self.languages == [TARGET] and not self.of(first).is_repetitive
            first.field, first.language = ("term", SOURCE) if is_source else ("extra", "")

    def _find_language_columns(self) -> None:
        if self.named:
            for column in self.holding("language") if len(self.named) > 1 else ():
                column.field, column.language = "extra", ""
            return
        others = any(content.is_text and not content.are_codes for content in self.content.values())
        for column in self.columns:
            content = self.of(column)
            repeats = len(content.distinct) < len(content.values) or len(self.columns) > 3
            if column.field in ("extra", "term") and content.are_codes and others and repeats:
                side = column.language or mentioned(column.name)
                column.field, column.language = "language", side if side in SIDES else ""

    def _find_terms(self) -> None:
        missing = self.missing
        for column in sorted(self._candidates(), key=self._oddness):
            language = mentioned(column.name) or _of_country(column.name, missing)
            if language not in ("", *SIDES) and not any(same_language(language, code) for code in self.named):
                wanted = any(same_language(language, code) for code in self.expected) or len(self.languages) < 2
                if wanted and not any(self._oddness(column)[:2]) and not self._is_foreign(column, language):
                    column.field, column.language = "term", language
        wanted_columns = 1 if self._join_rows() else 2
        if not self.languages:
            self._pick_terms(wanted_columns)
        elif len(self.languages) < wanted_columns:
            self._pick_translation()
        self._pair_language_columns()

    def _candidates(self) -> list[Column]:
        free = [column for column in self.holding("extra") if not column.language and not is_other_heading(column.name)]
        return [column for column in free if self.of(column).is_text and not self.of(column).is_constant]

    def _oddness(self, column: Column) -> tuple[bool, bool, bool]:
        """How a column differs from one of terms, or of segments."""
        content = self.of(column)
        is_field = any(map(content.holds, ("pos", "status", "approval")))
        return content.is_repetitive or is_field, content.is_long and not self.corpus, content.is_sparse

    def _is_foreign(self, column: Column, language: str) -> bool:
        return identify.script_share(self.of(column).sample, language) < 0.2

    def _join_rows(self) -> bool:
        """Whether the table has one row a term, as IATE's has. Then find the id that joins an entry's rows."""
        if len(languages := self.holding("language")) != 1 or len(self.languages) > 1:
            self._doubt_ids()
            return False
        codes = self.of(languages[0]).cells
        free = [column for column in self.holding("extra") if not self.of(column).is_text or self.languages]
        for column in self.holding("id") + free:
            held: defaultdict[str, Counter[str]] = defaultdict(Counter)
            for key, code in zip(self.of(column).cells, codes, strict=True):
                held[key][code] += 1
            shared = sum(len(counts) > 1 for key, counts in held.items() if key)
            if shared and (column.field == "id" or 2 * sum(map(len, held.values())) > len(codes) > len(held) > 1):
                runs = len(list(groupby(self.of(column).cells)))
                if column.field == "id" or not self.of(column).is_text or runs == len(held):
                    for other in self.holding("id"):
                        other.field = "extra"
                    column.field = "id"
                    return True
        return bool(self.languages) and not languages[0].language

    def _doubt_ids(self) -> None:
        """Rows with one id become one entry, so a project's or a chapter's number must not be taken for one."""
        for column in self.holding("id"):
            if 8 * len(self.of(column).distinct) < len(self.of(column).values):
                column.field = "extra"

    def _pick_terms(self, count: int) -> None:
        candidates = self._candidates()
        if len(candidates) < count:  # terms may be codes, such as B12, and one translation may serve them all
            filled = [(column, self.of(column)) for column in self.holding("extra") if self.of(column).values]
            usable = [pair for pair in filled if not (pair[1].are_numbers or pair[1].are_addresses)]
            candidates = [
                c for c, content in usable if not is_other_heading(c.name) and (count > 1 or not content.is_constant)
            ]
        chosen: list[Column] = []
        for at, side in enumerate(SIDES[:count]):
            if not (free := [column for column in candidates if not any(column is other for other in chosen)]):
                break
            language = self.expected[at] if len(candidates) > count and at < len(self.expected) and count > 1 else ""
            fits = [identify.familiarity(self.of(column).sample, language) if language else 1 for column in free]
            ranks = [
                (not fit, mentioned(column.name) != side, sum(self._oddness(column)) + (fit < 0.6 * max(fits)))
                for column, fit in zip(free, fits, strict=True)
            ]
            chosen.append(free[ranks.index(min(ranks))])
        if [mentioned(column.name) for column in chosen] == [TARGET, SOURCE]:
            chosen.reverse()
        for column, side in zip(chosen, SIDES, strict=False):
            column.field, column.language = "term", side

    def _pick_translation(self) -> None:
        """The header names one column of terms. Another is taken only if it is in a language that is lacking."""
        first = self.holding("term")[0]
        own = first.language
        if own in SIDES and len(self.expected) > 1:
            own = identify.best_language(self.of(first).sample, self.expected) or self.expected[own == TARGET]
        wanted = [code for code in self.expected if not same_language(code, own)]
        if self.expected and not wanted:
            return
        # Flash cards call their second column "Definition".
        described = [column for column in self.holding("definition") if not column.language and len(self.columns) == 2]
        for column in (
            sorted(self._candidates(), key=lambda one: (not mentioned(one.name), self._oddness(one))) + described
        ):
            content = self.of(column)
            if any(self._oddness(column)[:2]) or not content.is_text:
                continue
            other_script = "" != content.script != self.of(first).script
            if wanted and own not in SIDES:
                fits = [identify.familiarity(content.sample, code) for code in (own, *wanted)]
                is_other = max(fits[1:]) > fits[0] or (mentioned(column.name) in SIDES and max(fits[1:]) > 0)
            else:
                is_other = column.field == "extra" and (other_script or mentioned(column.name) in SIDES)
            if is_other:
                is_first = self.columns.index(column) < self.columns.index(first) and first.language != SOURCE
                column.field, column.language = "term", SOURCE if is_first or first.language == TARGET else TARGET
                self.notes.append(say("The column %(column)s is read as terms.", column=_called(column, self.columns)))
                return

    def _pair_language_columns(self) -> None:
        columns, languages = self.holding("language"), self.languages
        if len(languages) < 2:
            return
        free = [code for code in languages if not any(column.language == code for column in columns)]
        unowned = [column for column in columns if column.language not in languages]
        for column in unowned:
            column.field, column.language = "extra", ""
        for column, code in zip(unowned[::-1], free[::-1], strict=False):  # a lone one is the target's
            column.field, column.language = "language", code
        for column in self.holding("language"):
            codes = {declared_language(value) for value in self.of(column).distinct}
            if len(codes) == 1 and (code := codes.pop()) and code not in self.languages and column.language in SIDES:
                self._rename({column.language: code})

    def _find_fields(self) -> None:
        first = next((at for at, column in enumerate(self.columns) if column.field == "term"), 0)
        for at, column in enumerate(self.columns):
            content = self.of(column)
            if column.field == "status" and content.holds("approval") and len(self.holding("status")) == 1:
                column.field = "approval"
            elif column.field == "extra" and not column.name.startswith("extra") and not column.language:
                if len(content.distinct) > 1 or content.is_repetitive:
                    found = (field for field in ("status", "approval", "pos") if not self.holding(field))
                    column.field = next(filter(content.holds, found), "extra")
                if column.field == "extra" and not column.name:
                    column.field = "note" if at > first else "ignore" if content.are_numbers else "extra"

    def _check_labels(self) -> None:
        terms = self.holding("term")
        texts = {code: [v for c in terms if c.language == code for v in self.of(c).values] for code in self.named}
        names, notes = labels.compare(texts, self.expected, sentences=self.corpus)
        self.notes += notes
        for column in terms + self.holding("language"):
            column.language = names.get(column.language, column.language)

    def _name_sides(self) -> None:
        """Give the expected languages to the columns that name none: by what they hold, else in order."""
        sides, free = sorted(code for code in self.languages if code in SIDES), self.missing
        terms = self.holding("term")
        samples = {
            side: identify.sample([text for c in terms if c.language == side for text in self.of(c).values])
            for side in sides
        }
        if len(self.named) > 1 and sides:  # "Term" beside its translations
            self._name_first(next(c for c in terms if c.language in SIDES), samples[sides[0]])
        elif sides and free:
            names = dict(zip(sides, free, strict=False))
            if len(free) > 1:
                seen = [identify.best_language(samples[side], free) for side in sides]
                if None not in seen and len(set(seen)) == len(seen):
                    names = {side: code for side, code in zip(sides, seen, strict=True) if code}
            elif len(sides) > 1 and self._is_likelier(samples[TARGET], samples[SOURCE], free[0]):
                names = {TARGET: free[0]}
            self._rename(names)

    @staticmethod
    def _is_likelier(first: str, second: str, language: str) -> bool:
        return identify.familiarity(first, language) > 1.5 * identify.familiarity(second, language)

    def _name_first(self, column: Column, sample: str) -> None:
        language = None
        if self.of(column).is_text and not self.of(column).is_repetitive:
            language = identify.best_language(sample, [*self.named, *(self.missing or ["en"])])
        if language and not any(same_language(language, code) for code in self.named):
            self.notes.append(
                say(
                    "The column %(column)s is read as %(language)s.",
                    column=_called(column, self.columns),
                    language=language_name(language),
                )
            )
            self._rename({column.language: language})
        else:
            column.field, column.language = "extra", ""

    def _rename(self, names: dict[str, str]) -> None:
        for column in self.columns:
            column.language = names.get(column.language, column.language)


def _of_country(name: str, wanted: list[str]) -> str:
    """`Taiwan` or `Brazil`, for a language that is wanted."""
    language = language_of_country(name) if name and wanted else ""
    return language if language and any(same_language(language, code) for code in wanted) else ""


def _called(column: Column, columns: list[Column]) -> str:
    return (
        in_quotes(column.name) if column.name else str(next(at for at, one in enumerate(columns, 1) if one is column))
    )
